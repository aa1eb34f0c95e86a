// Moving the pieces of an exercise with a mouse or a finger.

/** @param {HTMLElement} area that holds the board @param {() => Exercise | null} current */
function watchPointer(area, current) {
  // The board is redrawn under a finger, so an event's own target may be gone.
  const squareAt = (/** @type {PointerEvent} */ event) =>
    document.elementFromPoint(event.clientX, event.clientY)?.getAttribute("data-square");

  area.addEventListener("pointerdown", (event) => {
    const square = squareAt(event);
    const exercise = current();
    if (!square || !exercise) return;
    area.setPointerCapture(event.pointerId);
    exercise.touch(square);
  });

  area.addEventListener("pointermove", (event) => {
    const piece = area.querySelector(`[data-piece="${current()?.selected}"]`);
    const board = area.querySelector(".board")?.getBoundingClientRect();
    if (!event.buttons || !piece || !board) return;
    const unitsPerPixel = (8 * SQUARE_SIZE) / board.width;
    piece.setAttribute("x", String((event.clientX - board.left) * unitsPerPixel - SQUARE_SIZE / 2));
    piece.setAttribute("y", String((event.clientY - board.top) * unitsPerPixel - SQUARE_SIZE / 2));
  });

  area.addEventListener("pointerup", (event) => {
    const square = squareAt(event);
    const exercise = current();
    if (!exercise?.selected) return;
    // A piece that was dragged a little, or off the board, goes back to its square.
    if (square && square !== exercise.selected) exercise.touch(square);
    else exercise.redraw();
  });
}
