export { ExpressionError } from './error.ts';
export type { Scope } from './interpret.ts';
export { fillPlaceholders, usesPlaceholder } from './placeholders.ts';
export { type Reference, referencesOfExpression, referencesOfTemplate } from './references.ts';
export {
  evaluate,
  holds,
  renderFields,
  renderKnown,
  renderParts,
  renderText,
  renderValue,
} from './render.ts';
export type { Part } from './statements.ts';
