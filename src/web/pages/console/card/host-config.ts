import { HostConfig } from 'adaptivecards';

const colour = (token: string): object => ({ default: `var(--${token})`, subtle: 'var(--text-subtle)' });

const foregroundColors = {
  default: colour('text'),
  accent: colour('accent'),
  attention: colour('danger'),
};

const container = (token: string): object => ({ backgroundColor: `var(--${token})`, foregroundColors });

const font = (token: string): object => ({
  fontFamily: `var(--${token})`,
  fontSizes: { small: 13, default: 14, medium: 15 },
  fontWeights: { default: 400, bolder: 600 },
});

/** It names the design tokens, so a card follows the theme without being drawn again. */
export const hostConfig = new HostConfig({
  supportsInteractivity: true,
  spacing: { small: 4, default: 8, medium: 12, padding: 14 },
  separator: { lineThickness: 1, lineColor: 'var(--line)' },
  lineHeights: { small: 19, default: 21, medium: 22 },
  fontTypes: { default: font('font'), monospace: font('font-code') },
  containerStyles: {
    default: container('surface'),
    emphasis: container('sunken'),
    good: container('good-tint'),
    warning: container('attention-tint'),
    attention: container('danger-tint'),
  },
  actions: {
    buttonSpacing: 8,
    actionsOrientation: 'horizontal',
    actionAlignment: 'left',
    allowTitleToWrap: true,
    showCard: { actionMode: 'inline', inlineTopMargin: 12, style: 'emphasis' },
  },
  inputs: {
    label: {
      requiredInputs: { weight: 'bolder' },
      optionalInputs: { weight: 'bolder' },
      inputSpacing: 'small',
    },
    errorMessage: { color: 'attention', spacing: 'small' },
  },
});
