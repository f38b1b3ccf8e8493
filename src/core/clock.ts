/** Milliseconds since the epoch. Tests hand in one that they can move. */
export type Clock = () => number;
