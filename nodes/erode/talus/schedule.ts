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
  /** The share of the passes that only mend the flows, before the first of these steps. */
  trial: number;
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

/** The step of the trial passes. Shorter ones leave waves, and longer ones stop flows slowly. */
const TRIAL_STEP = 0.25;

/** Puts the ground at once where the flows would, so nothing is left of where it has been. */
const JUMP: Pass = { cuts: [], gain: 0, share: 1, momentum: 0 };

/**
 * The passes for ground that starts with guessed flows. A guess spills onto ground that stands.
 * Friction soon stops those flows, but short steps would never bring that ground back. So the first
 * passes are a trial, of which only the flows are kept.
 */
export function fromGuess(passes: number, { trial, first, decay }: Steps): Pass[] {
  const schedule = [JUMP];
  // The two cuts nearly agree, so pushing each in turn, twice as hard, does as well in half the time.
  const add = (step: number, momentum: number) => {
    const cuts = [schedule.length % 2];
    schedule.push({ cuts, gain: 2 * STRIDE / step, share: step / (1 + step), momentum });
  };
  while (schedule.length <= trial * passes) add(TRIAL_STEP, 1);
  if (trial) schedule.push(JUMP);
  const momentum = 1 - decay / (passes - schedule.length + 1);
  for (let step = first; schedule.length < passes; step *= momentum) add(step, momentum);
  return schedule;
}
