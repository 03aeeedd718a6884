// Drawing again while a button is down would lose the click, or the words being selected.

let released = Promise.resolve();
let release = () => {};

export const mouseReleased = () => released;

addEventListener("mousedown", () => {
  release();
  released = new Promise((resolve) => {
    // After the click that follows.
    release = () => setTimeout(resolve);
  });
});
for (const end of ["mouseup", "dragend", "contextmenu", "blur"])
  addEventListener(end, () => release());
