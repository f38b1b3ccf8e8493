import { charge } from '../budget.ts';
import { fail, unsupported } from '../error.ts';
import { isFloat, isNumber, type Value, WholeFloat, wrongType } from './values.ts';

const MAX_EXPONENT = 1100;

export function int(value: number): number {
  // Adding 0 turns -0, which no int is, into 0.
  return Number.isSafeInteger(value) ? value + 0 : fail('expression.inexactNumber');
}

export function float(value: number): Value {
  if (!Number.isFinite(value)) fail('expression.inexactNumber');
  return Number.isInteger(value) ? new WholeFloat(value) : value;
}

export function asNumber(value: Value): number {
  if (value instanceof WholeFloat) return value.value;
  if (!isNumber(value)) wrongType(value, 'int/float');
  return isFloat(value) ? Number(value) : int(Number(value));
}

export function asInt(value: Value): number {
  return isNumber(value) && !isFloat(value) ? asNumber(value) : wrongType(value, 'int');
}

export function isNegative(value: number): boolean {
  return value < 0 || Object.is(value, -0);
}

/** The floored quotient and the remainder, which takes the divisor's sign. */
export function divmod(dividend: number, divisor: number): [number, number] {
  if (divisor === 0) fail('expression.divisionByZero');
  const rest = dividend % divisor;
  const wraps = rest !== 0 && rest < 0 !== divisor < 0;
  const quotient = (dividend - rest) / divisor - (wraps ? 1 : 0);
  const floored = Math.floor(quotient) + (quotient - Math.floor(quotient) > 0.5 ? 1 : 0);
  return [floored || 0 * Math.sign(dividend / divisor), wraps ? rest + divisor : rest || 0 * divisor];
}

/** JavaScript's `**` is often off in the last digit, so powers are taken of exact fractions. */
export function power(base: number, exponent: number): number {
  if (exponent === 0.5 && base >= 0) return Math.abs(Math.sqrt(base));
  if (!Number.isInteger(exponent) || Math.abs(exponent) > MAX_EXPONENT) unsupported(`${base} ** ${exponent}`);
  if (base === 0 && exponent < 0) fail('expression.divisionByZero');
  const [numerator, denominator] = fractionOf(base);
  const times = BigInt(Math.abs(exponent));
  charge(Number(times) * (numerator * denominator).toString().length * 4);
  const [top, bottom] = exponent < 0 ? [denominator, numerator] : [numerator, denominator];
  const size = Number(`${(top ** times * 10n ** 400n) / bottom ** times}e-400`);
  return isNegative(base) && exponent % 2 !== 0 ? -size : size;
}

/** |value| × 10^places, exactly, rounded half to even as Python does. */
export function scaled(value: number, places: number): bigint {
  if (!Number.isFinite(value) || Math.abs(places) > MAX_EXPONENT) fail('expression.inexactNumber');
  charge(10 + Math.abs(places));
  let [top, bottom] = fractionOf(value);
  if (places < 0) bottom *= 10n ** BigInt(-places);
  else top *= 10n ** BigInt(places);
  const [whole, twiceRest] = [top / bottom, (top % bottom) * 2n];
  return twiceRest > bottom || (twiceRest === bottom && whole % 2n === 1n) ? whole + 1n : whole;
}

export function round(value: number, places: number): number {
  return Number(`${isNegative(value) ? '-' : ''}${scaled(value, places)}e${-places}`);
}

function fractionOf(value: number): [bigint, bigint] {
  let [top, doublings] = [Math.abs(value), 0];
  for (; !Number.isInteger(top); doublings++) top *= 2;
  charge(doublings);
  return [BigInt(top), 1n << BigInt(doublings)];
}
