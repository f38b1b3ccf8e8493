// Slack and Teams give the bot a few seconds of real time, which a busy machine can spend doing nothing.
// Tests stretch those deadlines on both sides. The benchmark keeps the real ones.
export const ANSWER_WITHIN_MS = 30_000;
export const PATIENCE_MS = 40_000;
