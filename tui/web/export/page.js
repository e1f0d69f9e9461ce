// Turns the pages. The address after # is the only state, apart from the guesses.

const SHOWN = "-1";  // in place of a guess, where the answer was simply asked for
const SWIPE_PIXELS = 60;
const LEAST_PICTURE_PIXELS = 900;
const KEYS = { ArrowRight: "right", PageDown: "right", ArrowLeft: "left", PageUp: "left", ArrowDown: "down", ArrowUp: "up" };

const root = document.documentElement;
const sections = [...document.querySelectorAll("section")];
const byAddress = new Map(sections.map((section) => [section.dataset.address, section]));
const isPhone = matchMedia("(max-width: 759px)");
const dialog = document.querySelector("dialog");
const unpacked = new Map();  // by chapter
let current = sections[0];

function picturesOf(chapter) {
  if (!unpacked.has(chapter)) {
    const bytes = Uint8Array.from(atob(chapter.dataset.pictures), (character) => character.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    unpacked.set(chapter, new Response(stream).json());
  }
  return unpacked.get(chapter);
}

// Pictures

async function paint(section, key = section.dataset.picture) {
  if (key === undefined) return;
  const pictures = await picturesOf(section.parentElement);
  const [wide, phone, explanations, sentence] = pictures[key];

  function actionFor({ number, stage }) {
    if (Object.hasOwn(explanations, number)) return () => explain(explanations[number]);
    if (stage === undefined) return null;
    const earlier = `${section.dataset.picture}:${stage}`;
    if (earlier in pictures) return () => paint(section, earlier);
    const end = sections.findLast((other) => other.dataset.stage === String(stage));
    return end && (() => go(end.dataset.address));
  }

  const picture = section.querySelector(".picture");
  picture.replaceChildren(paintBoard(isPhone.matches ? phone : wide, !isPhone.matches, actionFor));
  if (key !== section.dataset.picture) {
    const detour = picture.appendChild(htmlElement("p", "detour", `${sentence} <button>Back to this page's step</button>`));
    detour.querySelector("button").addEventListener("click", () => paint(section));
  }
  if (section === current) fit();
}

// So that a projector shows the whole page. Room is kept for the longest reply, so that the picture holds still.
function fit() {
  const picture = current.querySelector(".picture"), board = picture?.firstChild;
  if (!board) return;
  picture.style.maxWidth = "";
  if (isPhone.matches) return;
  const height = (element) => element.getBoundingClientRect().height;
  const line = parseFloat(getComputedStyle(root).lineHeight);
  const reserved = current.matches(".step") ? 3 * line : height(current.querySelector(".words")) + line;
  const isAsking = current.querySelector(".question") && !current.querySelector(".reply.shown");
  const bars = height(document.querySelector("header")) + height(document.querySelector("footer"));
  const room = innerHeight - bars - reserved - (isAsking ? 2.3 * line : 0) - (height(picture) - height(board));
  picture.style.maxWidth = `${Math.max(room * board.clientWidth / height(board), LEAST_PICTURE_PIXELS)}px`;
}

function explain(html) {
  document.getElementById("explanation").innerHTML = html;
  dialog.showModal();
}

// Questions

function guess(choice) {
  const question = current.querySelector(".question");
  const reply = question?.querySelector(`[data-guess="${choice}"]`);
  if (!reply) return;
  question.dataset.first ??= choice;
  for (const other of question.querySelectorAll(".reply")) other.classList.toggle("shown", other === reply);
  for (const button of question.querySelectorAll("button")) button.classList.toggle("chosen", button.dataset.choice === choice);
  reply.scrollIntoView({ block: "center" });
}

function showScore() {
  const questions = [...current.parentElement.querySelectorAll(".question")].map((question) => question.dataset);
  const guessed = questions.filter(({ first }) => first !== undefined && first !== SHOWN);
  const right = guessed.filter(({ first, answer }) => first === answer);
  for (const score of current.querySelectorAll(".score")) {
    score.classList.toggle("shown", score.dataset.score === `${right.length}/${guessed.length}`);
  }
}

// Moving

function go(address) {
  location.hash = address;
  show();  // at once, so that a second key starts from here
}

function show() {
  const wanted = byAddress.get(location.hash.slice(1)) ?? sections[0];
  if (wanted.classList.contains("current")) return;
  current.classList.remove("current");
  (current = wanted).classList.add("current");
  document.getElementById("title").textContent = current.dataset.title;
  document.getElementById("hint").textContent = current.dataset.hint ?? "";
  for (const button of document.querySelectorAll("footer button")) {
    button.disabled = !(button.dataset.key in current.dataset);
    button.hidden = ["up", "down"].includes(button.dataset.key) && !current.matches(".step");
  }
  showScore();
  if (!current.matches(".step")) scrollTo(0, 0);
  paint(current);
}

function press(key) {
  if (key === "right" && current.querySelector(".question") && !current.querySelector(".reply.shown")) guess(SHOWN);
  else if (key in current.dataset) go(current.dataset[key]);
}

addEventListener("keydown", (event) => {
  if (dialog.open || event.altKey || event.ctrlKey || event.metaKey) return;
  const key = KEYS[event.key], isRun = current.matches(".step");
  if (/^[1-9]$/.test(event.key)) guess(String(event.key - 1));
  else if (isRun && ["Home", "End"].includes(event.key)) go(sections.at(event.key === "End" ? -1 : 0).dataset.address);
  else if (key && (isRun || key === "left" || key === "right")) press(key);
  else return;
  event.preventDefault();
});

addEventListener("click", ({ target }) => {
  const { key, choice } = target.closest("button")?.dataset ?? {};
  if (key) press(key);
  if (choice) guess(choice);
  if (target === dialog) dialog.close();
});

addEventListener("touchstart", ({ touches, target }) => {
  if (touches.length > 1 || visualViewport.scale > 1.01 || dialog.open) return;  // a pinch, or a pan
  const start = touches[0];
  // On the target, since a picture may be painted anew under the finger, and the window then hears no more of it.
  target.addEventListener("touchend", ({ changedTouches: [end], touches: others }) => {
    if (end.identifier !== start.identifier || others.length || visualViewport.scale > 1.01) return;
    const across = end.clientX - start.clientX, down = end.clientY - start.clientY;
    if (Math.abs(across) > Math.max(SWIPE_PIXELS, 2 * Math.abs(down))) press(across < 0 ? "right" : "left");
  }, { once: true });
});

addEventListener("hashchange", show);
addEventListener("resize", fit);
isPhone.addEventListener("change", () => paint(current));
document.getElementById("theme").addEventListener("click", () => root.classList.toggle("light"));
document.getElementById("to-contents").hidden = !byAddress.has("contents");
root.classList.toggle("light", matchMedia("(prefers-color-scheme: light)").matches);
root.classList.add("live");
show();
