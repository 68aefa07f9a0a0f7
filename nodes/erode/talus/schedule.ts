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

/** How fast the steps shrink from rest. More would overshoot, and less would creep. */
const ACCELERATION = 0.15;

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

/** A series of passes. Long steps damp waves in the ground, and short ones hold it to the limit. */
interface Phase {
  /** The first step. */
  first: number;
  /** The steps shrink by about e to this power in all. */
  decay: number;
  /** The momentum of its passes, were the steps not to shrink. */
  momentum: number;
  /**
   * The product of the gain and the step, for both cuts together. A change spreads with its square
   * root. If it is too long, slopes ring: from about 1.25 at a momentum of 1, and 1.55 at a half.
   */
  stride: number;
}

/** A coarse grid need only get its flows right, so its slopes may ring a little. The map's may not. */
const COARSE: Phase = { first: 0.185, decay: 1.95, momentum: 0.35, stride: 1.7 };
const FINE: Phase = { first: 0.022, decay: 4.7, momentum: 0.45, stride: 1.43 };

/**
 * A guess spills onto ground that stands. Friction soon stops those flows, but short steps would
 * never bring that ground back. So the map's first passes are a trial, of which only the flows are
 * kept.
 */
const TRIAL: Phase = { first: 0.25, decay: 0, momentum: 0.7, stride: 1.43 };
const TRIAL_SHARE = 0.27;

/** The passes for a coarse grid that starts with guessed flows. */
export function coarseFromGuess(passes: number): Pass[] {
  return passesOf(COARSE, passes);
}

/** The passes for a map that starts with guessed flows. */
export function fineFromGuess(passes: number): Pass[] {
  const trial = Math.round(TRIAL_SHARE * passes);
  return [...passesOf(TRIAL, trial), ...passesOf(FINE, passes - trial)];
}

/** Puts the ground at once where the flows would, so nothing is left of where it has been. */
const JUMP: Pass = { cuts: [], gain: 0, share: 1, momentum: 0 };

function passesOf({ first, decay, momentum, stride }: Phase, passes: number): Pass[] {
  const schedule = [JUMP], shrink = 1 - decay / passes;
  for (let step = first; schedule.length < passes; step *= shrink) {
    // The two cuts nearly agree, so pushing each in turn, twice as hard, does as well in half the time.
    const cuts = [schedule.length % 2], gain = 2 * stride / step;
    schedule.push({ cuts, gain, share: step / (1 + step), momentum: momentum * shrink });
  }
  return schedule;
}
