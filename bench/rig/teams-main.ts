// `serve`, but trusting the keys of the tests' Teams. No setting can make the product do that.
import { startApp } from '../../dist/app.js';
import { readSettings } from '../../dist/settings.js';
import { authenticationFor } from '../../test/fakes/teams/tokens.ts';

const teamsAuthentication = authenticationFor(process.argv[2]!);
const app = await startApp(readSettings(process.env), { teamsAuthentication });
process.once('SIGINT', () => app.stop().then(() => process.exit()));
