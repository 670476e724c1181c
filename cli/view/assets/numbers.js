// Numbers for people. The daemon's texts have up to seven digits, and an exponent where that is shorter.

const TINY = 1e-6;
const HUGE = 1e15;
// A quoted text, which is the user's and stays as it is; or a number with a fraction or an exponent that stands alone.
const QUOTED_OR_NUMBER = /"[^"]*"|(?<=^|[\s[(])-?\d+(?:\.\d+(?:e[-+]\d+)?|e[-+]\d+)(?=$|[\s,;\])%])/g;

// Two decimals, fewer from 100 on; or below 1, two digits.
export function formatNumber(value) {
  const size = Math.abs(value);
  if (size < TINY) return value ? '≈0' : '0';
  if (size >= HUGE) return value.toExponential(1).replace('e+', ' × 10^');
  const digits = size < 1 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: size < 100 ? 2 : +(size < 1000) };
  return value.toLocaleString('en-US', { ...digits, useGrouping: false });
}

export const withRoundNumbers = (text) =>
  text.replace(QUOTED_OR_NUMBER, (found) => (found.startsWith('"') ? found : formatNumber(Number(found))));
