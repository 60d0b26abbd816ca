// Linked into volley.js: the functions that `browser.rs` imports. `Module` is the one that page.js gives.
addToLibrary({
  $answer: null,

  volley_call__deps: ["$answer", "$UTF8ToString"],
  volley_call: (name, text, textLength, bytes, length) => {
    let sign = 1;
    try {
      const given = new TextDecoder().decode(HEAPU8.subarray(text, text + textLength));
      answer = Module["services"][UTF8ToString(name)](given, HEAPU8.slice(bytes, bytes + length));
    } catch (error) {
      [sign, answer] = [-1, String(error.message ?? error)];
    }
    if (typeof answer === "string") answer = new TextEncoder().encode(answer);
    return answer instanceof Uint8Array ? sign * (answer.length + 1) : 0;
  },

  volley_take_answer__deps: ["$answer"],
  volley_take_answer: (into) => {
    HEAPU8.set(answer, into);
    answer = null;
  },

  volley_give_turn: (turn) => Module["onTurn"](() => {{{ makeDynCall("v", "turn") }}}()),

  volley_open_webgl__deps: ["$GL"],
  volley_open_webgl: () => {
    const manner = { majorVersion: 2, alpha: false, antialias: false, depth: false };
    const context = GL.createContext(Module["canvas"], manner);
    return context && GL.makeContextCurrent(context);
  },
});
