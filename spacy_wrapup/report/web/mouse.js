// Drawing again while a button is down would lose the click, or the words being selected.

let released = Promise.resolve();
let release = () => {};

export const mouseReleased = () => released;

addEventListener("mousedown", ({ target }) => {
  release();
  // Its menu would keep the release from the page.
  if (target instanceof HTMLSelectElement) return;
  released = new Promise((resolve) => {
    // After the click that follows.
    release = () => setTimeout(resolve);
  });
});
addEventListener("mousemove", ({ buttons }) => buttons || release());
for (const end of ["mouseup", "dragend", "contextmenu", "blur"])
  addEventListener(end, () => release());
