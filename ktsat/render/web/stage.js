// Shows a tour up to a step. It stands in front of player.js, in one module with it.
// It knows nothing of boards: stage.py has laid out all that there is to see.

// A stage of shapes is an SVG. In each of its layers, the child at index i belongs to step i + 1.
// A "trail" shows the steps so far, and a "spotlight" the last of them alone.
function shapeStage(element) {
  const childrenOf = (layer) => [...layer.children];
  const trails = [...element.querySelectorAll(".trail")].map(childrenOf);
  const spotlights = [...element.querySelectorAll(".spotlight")].map(childrenOf);
  let shown = 0;
  return (steps) => {
    for (const trail of trails) {
      for (let index = Math.min(shown, steps); index < Math.max(shown, steps); index++) {
        trail[index].classList.toggle("shown", index < steps);
      }
    }
    for (const spotlight of spotlights) {
      spotlight[shown - 1]?.classList.remove("shown");
      spotlight[steps - 1].classList.add("shown");
    }
    shown = steps;
  };
}

// A stage of pixels has a canvas for each patch. `patches` says which node each of its pixels shows.
function pixelStage(element, path, { patches, span, ramp, unvisited }) {
  const stepOf = new Int32Array(span).fill(NEVER);
  path.forEach((node, index) => (stepOf[node] = index));
  const shades = ramp.map(packed);
  const painters = [...element.querySelectorAll("canvas")].map((canvas, patch) => {
    const nodes = summed(patches[patch]);
    const pen = canvas.getContext("2d");
    const image = pen.createImageData(canvas.width, canvas.height);
    const pixels = new Uint32Array(image.data.buffer);
    const ahead = packed(unvisited);
    return (steps) => {
      for (let pixel = 0; pixel < nodes.length; pixel++) {
        if (nodes[pixel] < 0) continue;
        const index = stepOf[nodes[pixel]];
        pixels[pixel] = index < steps ? shades[Math.floor((index * shades.length) / path.length)] : ahead;
      }
      pen.putImageData(image, 0, 0);
    };
  });
  return (steps) => painters.forEach((paint) => paint(steps));
}

const NEVER = 2 ** 31 - 1; // The step of a node that the path misses.

// Long lists come as the differences of their entries, which take fewer digits.
function summed(differences) {
  let total = 0;
  return Int32Array.from(differences, (difference) => (total += difference));
}

// An opaque colour as the one number that an image holds for a pixel.
function packed([red, green, blue]) {
  return (255 << 24) | (blue << 16) | (green << 8) | red;
}

