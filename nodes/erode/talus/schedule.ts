/** What one pass does. */
export interface Pass {
  /** The cuts of each square whose flows it updates. */
  cuts: readonly number[];
  /** How strongly slopes push those flows, on ground whose stiffness is 1. */
  gain: number;
  /** The share of the way that a cell moves toward what has flowed into it. */
  share: number;
  /** How far past that move the next pass looks, as a share of it. */
  momentum: number;
}

/** The steps from a guess. Long ones damp waves in the ground, and short ones hold it to the limit. */
export interface Steps {
  first: number;
  /** They shrink by about e to this power in all. */
  decay: number;
}

/** How fast the steps shrink from rest. More would overshoot, and less would creep. */
const ACCELERATION = 0.15;

/**
 * The product of the gain and the step, for both cuts together. Even ground would stand 4/3, but
 * ground where only one cut flows starts to ring at about 1.25.
 */
const STRIDE = 1.1;

/** The passes for ground that starts at rest. */
export function fromRest(passes: number): Pass[] {
  let step = 1;
  return Array.from({ length: passes }, () => {
    const momentum = 1 / Math.sqrt(1 + 2 * ACCELERATION * step);
    const pass = { cuts: [0, 1], gain: 1 / step, share: step / (1 + step), momentum };
    step *= momentum;
    return pass;
  });
}

/** The passes for ground that starts with guessed flows. */
export function fromGuess(passes: number, { first, decay }: Steps): Pass[] {
  // The ground goes at once to where the guessed flows put it.
  const schedule: Pass[] = [{ cuts: [], gain: 0, share: 1, momentum: 0 }];
  const momentum = 1 - decay / passes;
  // The two cuts nearly agree, so pushing each in turn, twice as hard, does as well in half the time.
  for (let step = first; schedule.length < passes; step *= momentum) {
    const cuts = [schedule.length % 2];
    schedule.push({ cuts, gain: 2 * STRIDE / step, share: step / (1 + step), momentum });
  }
  return schedule;
}
