// Dates and sizes, in the reader's locale.

const dates = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });

/** The day of a Unix time. A date that a sender made up may be out of range, and gives nothing. */
export function day(seconds: number): string {
  const date = new Date(seconds * 1000);
  return Number.isNaN(date.getTime()) ? '' : dates.format(date);
}

/** A number of bytes, rounded. */
export function size(bytes: number): string {
  const [unit, scale] = bytes < 1e3 ? ['byte', 1] : bytes < 1e6 ? ['kilobyte', 1e3] : ['megabyte', 1e6];
  const unitDisplay = scale === 1 ? 'long' : 'short';
  return (bytes / scale).toLocaleString(undefined, { style: 'unit', unit, unitDisplay, maximumFractionDigits: 1 });
}
