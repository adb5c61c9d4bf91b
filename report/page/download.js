"use strict";
document.addEventListener("click", async event => {
  const link = event.target.closest("figure a[download]");
  const drawn = link && link.closest("figure").querySelector(".wide svg");
  if (!drawn) return;
  event.preventDefault();
  let address = "data:image/svg+xml;charset=utf-8," + encodeURIComponent(new XMLSerializer().serializeToString(drawn));
  if (link.download.endsWith(".png")) {
    const image = new Image();
    image.src = address;
    await image.decode();
    const box = drawn.viewBox.baseVal;
    const zoom = Math.min(1920 / box.width, 1080 / box.height);
    const canvas = document.createElement("canvas");
    canvas.width = Math.round(box.width * zoom);
    canvas.height = Math.round(box.height * zoom);
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    address = canvas.toDataURL("image/png");
  }
  Object.assign(document.createElement("a"), { href: address, download: link.download }).click();
});
