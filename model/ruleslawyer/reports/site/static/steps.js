// Shows one move at a time. Without this script, and on paper, the page shows them all.
"use strict";

const play = document.querySelector(".play");
const steps = [...play.querySelectorAll(".step")];
const links = [...play.querySelectorAll(".moves a")];
const buttons = [...play.querySelectorAll("button")];
let current = 0;

function show(wanted) {
  current = Math.max(0, Math.min(steps.length - 1, wanted));
  steps.forEach((step, at) => step.classList.toggle("current", at === current));
  links.forEach((link, at) => link.setAttribute("aria-current", at === current ? "step" : "false"));
  // A button that is really disabled would drop the keyboard's focus.
  for (const button of buttons) {
    button.setAttribute("aria-disabled", !steps[current + Number(button.dataset.by)]);
  }
  play.querySelector("output").value = `${current + 1} of ${steps.length}`;
}

function followAddress() {
  show(steps.findIndex((step) => `#${step.id}` === location.hash));
}

if (steps.length > 1) {
  play.classList.add("stepping");
  play.querySelectorAll("[hidden]").forEach((part) => (part.hidden = false));
  for (const button of buttons) {
    button.addEventListener("click", () => show(current + Number(button.dataset.by)));
  }
  links.forEach((link, at) =>
    link.addEventListener("click", (event) => {
      event.preventDefault();
      show(at);
      steps[at].scrollIntoView({ block: "nearest" });
    }),
  );
  document.addEventListener("keydown", (event) => {
    const ends = play.contains(event.target) ? { Home: 0, End: steps.length - 1 } : {};
    const wanted = { ArrowLeft: current - 1, ArrowRight: current + 1, ...ends }[event.key];
    if (wanted !== undefined && !(event.altKey || event.ctrlKey || event.metaKey || event.shiftKey)) {
      event.preventDefault();
      show(wanted);
    }
  });
  window.addEventListener("hashchange", followAddress);
  followAddress();
}
