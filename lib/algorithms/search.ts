/** The place of the first of some rising numbers that is at least `least`, by binary search. */
export function firstFrom(numbers: ArrayLike<number>, least: number): number {
  let low = 0, high = numbers.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (numbers[middle] < least) low = middle + 1;
    else high = middle;
  }
  return low;
}
