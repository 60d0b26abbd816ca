// Plays what the engine mixes, as short buffers laid end to end. An audio worklet would need a
// secure page, and sharing memory with it would need special headers.

/** In seconds: how far ahead sound is mixed at first, and at most. It grows with each gap. */
const [LEAST_LEAD, MOST_LEAD] = [0.07, 0.2];
/** A buffer that begins sooner than this may be late. */
const MARGIN = 0.01;

let context = null;
let lead = LEAST_LEAD;
/** The frame of the context's clock at which the last buffer ends. */
let end = 0;

/** Call it on each press: a browser allows no sound before one. */
export function start() {
  if (navigator.userActivation?.hasBeenActive === false || !globalThis.AudioContext) return;
  context ??= new AudioContext();
  if (context.state !== "running") context.resume().catch(() => {});
}

/** How many frames to mix now, and their rate; or null while none can be played. */
export function wanted() {
  if (context?.state !== "running") return null;
  const { currentTime: now, sampleRate: rate } = context;
  if (end < (now + MARGIN) * rate) {
    // A long gap is a hidden page's or a new scene's, and says nothing of the machine.
    if (end > (now - MOST_LEAD) * rate) lead = Math.min(lead + MARGIN, MOST_LEAD);
    end = Math.ceil((now + 2 * MARGIN) * rate);
  }
  return [Math.max(0, Math.ceil((now + lead) * rate) - end), rate];
}

/** Left and right alternate. */
export function play(samples) {
  const [length, rate] = [samples.length / 2, context.sampleRate];
  const buffer = context.createBuffer(2, length, rate);
  for (const side of [0, 1]) {
    const channel = buffer.getChannelData(side);
    for (let frame = 0; frame < length; frame++) channel[frame] = samples[2 * frame + side];
  }
  const source = new AudioBufferSourceNode(context, { buffer });
  source.connect(context.destination);
  source.start(end / rate);
  end += length;
}
