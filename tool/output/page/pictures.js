// Draws a finding's timeline or buffer map as SVG, with a legend.

'use strict';

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  // A string becomes a text node, so the user's text is never read as markup.
  node.append(...children);
  return node;
}

function element(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

function shape(tag, attributes = {}, ...children) {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/** The width of a character of the pictures' font. */
const CHARACTER = 7.3;

/** A number stays with the word before it. */
function wrap(text, width) {
  const lines = [];
  for (const word of text.split(/ (?!\d)/).flatMap((each) => each.match(new RegExp(`.{1,${width}}`, 'gu')) ?? [])) {
    if (lines.length && lines.at(-1).length + word.length < width) lines[lines.length - 1] += ` ${word}`;
    else lines.push(word);
  }
  return lines;
}

/** `keys` pairs a small shape with its meaning. */
function figure(title, width, height, shapes, keys, remark) {
  return element('figure', {},
    shape('svg', { width, height, role: 'img', 'aria-label': title }, ...shapes),
    element('figcaption', {},
      ...keys.map(([sample, meaning]) => element('span', {}, shape('svg', { width: 26, height: 14 }, sample), meaning)),
      element('span', {}, remark)));
}

function swatch(classes) {
  return shape('rect', { class: classes, x: 1, y: 1, width: 24, height: 12, rx: 2 });
}

/** A line through the points. Only a link with a direction gets a head. */
function arrow(kind, points) {
  const line = shape('polyline', { class: `link ${kind}`, points: points.join(' ') });
  if (kind === 'mismatch' || kind === 'race') return line;
  const [[fromX, fromY], [x, y]] = points.slice(-2);
  const angle = Math.atan2(y - fromY, x - fromX) * 180 / Math.PI;
  return shape('g', {}, line,
    shape('path', { class: `head ${kind}`, d: 'M0 0l-9 -4.5v9z', transform: `translate(${x} ${y}) rotate(${angle})` }));
}

/** Each step lies below the one before it in its lane, and no receive above its send. All lanes end level. */
function rowsOf({ steps, links }) {
  const rows = steps.map(() => 0);
  const before = steps.map((step, index) => steps.slice(0, index).findLastIndex((each) => each.lane === step.lane));
  for (let pass = 0; pass < steps.length; ++pass) {
    before.forEach((earlier, index) => {
      if (earlier >= 0) rows[index] = Math.max(rows[index], rows[earlier] + 1);
    });
    for (const { kind, from, to } of links) if (kind === 'message') rows[to] = Math.max(rows[to], rows[from]);
  }
  const used = [...new Set(rows)].sort((a, b) => a - b);
  return rows.map((row, index) => before.includes(index) ? used.indexOf(row) : used.length - 1);
}

const MARKS = { plain: 'not at fault', waits: 'stuck here', fault: 'at fault' };
const LINKS = { message: 'message', waits: 'waits for', mismatch: 'these disagree', race: 'nothing orders these' };

// biome-ignore lint/correctness/noUnusedVariables: report.js calls it.
function drawTimeline(timeline) {
  const { steps, links } = timeline;
  const [columns, gap, lineHeight, top] = [26, 44, 16, 28];
  const width = columns * CHARACTER + 14;
  const lanes = [...new Set(steps.map((step) => step.lane))];
  const leftOf = (lane) => 1 + lane * (width + gap);
  const rows = rowsOf(timeline);
  const boxes = steps.map((step) => ({
    lane: lanes.indexOf(step.lane), place: wrap(step.place, columns), text: wrap(step.text, columns),
  }));
  let bottom = top;
  for (let row = 0; row <= Math.max(...rows); ++row) {
    const level = boxes.filter((_, index) => rows[index] === row);
    const height = Math.max(0, ...level.map((box) => box.place.length + box.text.length)) * lineHeight + 10;
    for (const box of level) Object.assign(box, { x: leftOf(box.lane), y: bottom, height });
    bottom += height + 16;
  }

  // A link between neighbours crosses their gap. Any other runs along a track below all the boxes.
  let tracks = 0;
  const arrows = links.map(({ kind, from, to }) => {
    const [a, b] = [boxes[from], boxes[to]];
    const side = b.lane >= a.lane ? 1 : -1;
    const edge = (box, towards) => box.x + (towards > 0 ? width : 0);
    const shift = links.some((other) => other.from === to && other.to === from) ? 8 * side : 0;
    const middle = (box) => box.y + box.height / 2 - shift;
    if (Math.abs(a.lane - b.lane) === 1) return arrow(kind, [[edge(a, side), middle(a)], [edge(b, -side), middle(b)]]);
    const [start, end] = [edge(a, side), edge(b, a.lane === b.lane ? side : -side)];
    if (a.lane === b.lane) {
      return arrow(kind, [[start, middle(a)], [start + 18, middle(a)], [end + 18, middle(b)], [end, middle(b)]]);
    }
    const y = kind === 'message' ? b.y - 8 : bottom + 9 * tracks++;
    const [out, back] = [start + 14 * side, end - 18 * side];
    return arrow(kind, [[start, middle(a) + 14], [out, middle(a) + 14], [out, y], [back, y],
      [back, middle(b) + 14], [end, middle(b) + 14]]);
  });

  const shapes = lanes.flatMap((name, lane) => {
    const x = leftOf(lane) + width / 2;
    return [shape('line', { class: 'rule', x1: x, x2: x, y1: top - 8, y2: bottom - 16 }),
      shape('text', { class: 'lane', x, y: 14, 'text-anchor': 'middle' }, name)];
  });
  shapes.push(...boxes.flatMap(({ x, y, height, place, text }, index) => [
    shape('rect', { class: `box ${steps[index].mark}`, x, y, width, height, rx: 5 }),
    ...[...place, ...text].map((line, number) => shape('text',
      { class: number < place.length ? 'dim' : '', x: x + 7, y: y + (number + 1) * lineHeight }, line))]));
  const keys = [
    ...Object.entries(MARKS).filter(([mark]) => steps.some((step) => step.mark === mark))
      .map(([mark, meaning]) => [swatch(`box ${mark}`), meaning]),
    ...Object.entries(LINKS).filter(([kind]) => links.some((link) => link.kind === kind))
      .map(([kind, meaning]) => [arrow(kind, [[1, 7], [25, 7]]), meaning]),
  ];
  return figure('Timeline', leftOf(lanes.length), bottom + 9 * tracks - 4, [...shapes, ...arrows], keys,
    Math.max(...rows) > 0 ? 'Time runs down.' : '');
}

/** Deals the blocks onto as few shelves as keep them from hiding each other. */
function shelve(blocks) {
  const shelves = [];
  for (const block of blocks) {
    const free = shelves.find((shelf) => shelf.every((other) => other.end <= block.begin || block.end <= other.begin));
    if (free) free.push(block);
    else shelves.push([block]);
  }
  return shelves;
}

// biome-ignore lint/correctness/noUnusedVariables: report.js calls it.
function drawMap({ unit, size, rows }) {
  const all = rows.flatMap((row) => row.blocks);
  const low = Math.min(0, ...all.map((block) => block.begin));
  const high = Math.max(1, size, ...all.map((block) => block.end));
  const left = Math.max(...rows.map((row) => row.label.length)) * CHARACTER + 16;
  const [width, shelfHeight] = [680, 26];
  const xOf = (at) => left + (at - low) * width / (high - low);
  const span = (classes, begin, end, y, height, ...children) => shape('rect',
    { class: classes, x: xOf(begin), y, width: Math.max(2, xOf(end) - xOf(begin)), height }, ...children);

  const shapes = [];
  const keys = new Map([['room', `room for ${size} ${unit}${size === 1 ? '' : 's'}`], ['box advice', 'data']]);
  let y = 4;
  for (const { label, blocks } of rows) {
    const filled = blocks.filter((block) => block.begin < block.end);
    const shelves = shelve(filled);
    const height = Math.max(1, shelves.length) * shelfHeight + 4;
    shapes.push(shape('text', { x: 0, y: y + height / 2 + 4 }, label), span('room', 0, size, y, height));
    shelves.forEach((shelf, number) => {
      const top = y + 4 + number * shelfHeight;
      for (const block of shelf) {
        const { begin, end, name } = block;
        const part = (classes, from, to, meaning) => {
          if (from >= to) return;
          shapes.push(span(classes, from, to, top, shelfHeight - 4,
            shape('title', {}, `${name}: ${unit}s ${begin} to ${end - 1}`)));
          keys.set(classes, meaning);
        };
        if (block.isAtFault) part('box fault', begin, end, 'at fault');
        else part('box advice', begin, end, 'data');
        for (const other of filled.filter((each) => each !== block)) {
          part('bad', Math.max(begin, other.begin), Math.min(end, other.end), 'overlap');
        }
        part('outside', begin, Math.min(end, 0), 'out of bounds');
        part('outside', Math.max(begin, size), end, 'out of bounds');
        const room = Math.floor((xOf(end) - xOf(begin) - 4) / CHARACTER);
        const text = [name, name.split(' ').at(-1), name[0]].find((each) => each.length <= room) ?? '';
        shapes.push(shape('text',
          { x: xOf((begin + end) / 2), y: top + 15, 'text-anchor': 'middle', 'pointer-events': 'none' }, text));
      }
    });
    y += height + 6;
  }

  // The ends of the buffer get their numbers first, and other bounds where there is room.
  const ticks = [];
  for (const at of [0, size, ...all.flatMap((block) => [block.begin, block.end])]) {
    if (ticks.some((other) => Math.abs(xOf(other) - xOf(at)) < (String(high).length + 1) * CHARACTER)) continue;
    ticks.push(at);
    shapes.push(shape('line', { class: 'rule', x1: xOf(at), x2: xOf(at), y1: y - 5, y2: y + 1 }),
      shape('text', { class: 'dim', x: xOf(at), y: y + 13, 'text-anchor': 'middle' }, String(at)));
  }
  return figure('Map of the buffer', left + width + 40, y + 20, shapes,
    [...keys].map(([classes, meaning]) => [swatch(classes), meaning]), `Offsets are in ${unit}s.`);
}
