// One state, which the address holds and the page is drawn from. So Back, Forward, a reload and a
// bookmark all give the view that they name. Its values are strings.
//
// `selected` is a finding's key, and `place` the stretch of text that was last led to. The other
// FIELDS are the controls'.
let state = {};
let typedControl = null;

function draw() {
  drawSelection(drawPage());
}

function address() {
  return `#${new URLSearchParams(Object.entries(state).filter(([, value]) => value !== ""))}`;
}

// The position is kept with the history's entry, since a bookmark should not have it.
function remember() {
  history.replaceState({ scroll: scrollY }, "", address());
}

// A change that is no step of its own, such as a selection.
function amend(changes) {
  state = { ...state, ...changes };
  draw();
  remember();
}

// A step that Back undoes. The keystrokes that go into one `control` make one step together.
function go(changes, control = null) {
  if (!control || control !== typedControl) {
    remember();
    history.pushState(null, "", address());
  }
  typedControl = control;
  amend(changes);
}

// A step to a finding or a place, which is then brought into view.
function goTo(changes) {
  go(changes);
  reveal();
  remember();
}

function restore() {
  const given = new URLSearchParams(location.hash.slice(1));
  state = Object.fromEntries(["selected", "place", ...FIELDS].map((field) => [field, given.get(field) ?? ""]));
  typedControl = null;
  draw();
  selection?.tag?.focus({ preventScroll: true });
  if (history.state) scrollTo(0, history.state.scroll);
  else reveal();
}

function start() {
  let timer;
  history.scrollRestoration = "manual";
  addEventListener("scroll", () => {
    clearTimeout(timer);
    timer = setTimeout(remember, 100);
  });
  addEventListener("focusout", () => (typedControl = null));
  addEventListener("popstate", restore);
  restore();
}
