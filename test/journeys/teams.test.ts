import { useStage } from './stage.ts';
import { journeys } from './stories/index.ts';

journeys(useStage(['teams']));
