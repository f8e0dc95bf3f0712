// Lists the findings and the MPI calls that HtmlOutput.cpp has written into the page.

'use strict';

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId('data').textContent);

/** Only this many items are added at a time, so the page stays quick however many there are. */
const BATCH = 200;
/** The first findings of a list are shown in full. */
const OPENED = 10;
const KINDS = { error: 'compile error', fault: 'fault', advice: 'advice' };
const LEVELS = { full: 'in full', part: 'in part', none: 'not at all' };

const countOf = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`;
const badge = (kind, text) => element('span', { class: `badge ${kind}` }, text);
const pathOf = (item) => data.files[item.file].path;
const lineOf = (item, number) => data.files[item.file].lines[number];

/** Spells out the characters that would be invisible, or would reorder the text around them. */
function visible(text) {
  return text.replace(/(?!\t)[\p{Cc}\p{Cf}]/gu,
    (each) => `<U+${each.codePointAt(0).toString(16).toUpperCase().padStart(4, '0')}>`);
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

function place(said) {
  return element('span', { class: 'place' }, pathOf(said) && `${pathOf(said)}:${said.begin[0]}`);
}

function snippet(said, [first, last]) {
  const lines = [];
  for (let number = first; number <= last && lineOf(said, number) !== undefined; ++number) {
    const text = lineOf(said, number);
    let parts = [visible(text)];
    if (said.begin[0] <= number && number <= said.end[0]) {
      const from = number === said.begin[0] ? said.begin[1] - 1 : text.length - text.trimStart().length;
      const to = number === said.end[0] ? said.end[1] - 1 : text.length;
      parts = [visible(text.slice(0, from)), element('mark', {}, visible(text.slice(from, to))), visible(text.slice(to))];
    }
    lines.push(element('div', { 'data-line': number }, ...parts));
  }
  return lines.length ? element('pre', {}, ...lines) : '';
}

function patch(said, title) {
  if (!said.patch) return '';
  const lines = said.patch.trimEnd().split('\n');
  const isHeader = (index) => lines[index]?.startsWith('--- ') && lines[index + 2]?.startsWith('@@');
  const classOf = (line, index) => isHeader(index) || isHeader(index - 1)
    ? 'heading' : { '+': 'added', '-': 'removed', '@': 'heading' }[line[0]] ?? '';
  return element('div', { class: 'patch' }, element('p', {}, element('b', {}, title)),
    element('pre', {}, ...lines.map((line, index) => element('div', { class: classOf(line, index) }, visible(line)))));
}

function findingBody(found) {
  const repeatsWarning = (note) => note.file === found.file && String(note.begin) === String(found.begin);
  return element('div', { class: 'body' },
    snippet(found, found.shown),
    found.timeline ? drawTimeline(found.timeline) : '',
    found.map ? drawMap(found.map) : '',
    ...found.notes.map((note) => element('div', { class: 'note' },
      element('p', {}, place(note), note.message),
      note.patch || repeatsWarning(note) ? '' : snippet(note, [note.begin[0], note.end[0]]),
      patch(note, 'Possible fix'))),
    patch(found, 'Fix'));
}

function findingCard(found, index) {
  const card = element('details', { class: `finding ${found.kind}` },
    element('summary', {}, badge(found.kind, KINDS[found.kind]), place(found), element('span', {}, found.message),
      element('span', { class: 'check' }, found.check)));
  const complete = () => card.open && card.childElementCount === 1 && card.append(findingBody(found));
  card.addEventListener('toggle', complete);
  card.open = index < OPENED;
  complete();
  return card;
}

/** A line for each argument and reason, such as "buf: size, bounds". */
function factLines(facts) {
  return [...groupBy(facts, ([argument, , gap]) => `${argument}\n${gap}`).values()].map((same) => {
    const [argument, , gap] = same[0];
    return element('p', {}, argument && element('b', {}, `${argument}: `), same.map((fact) => fact[1]).join(', '),
      gap && element('i', {}, ` \u2014 ${gap}`));
  });
}

function callRow(call) {
  const known = factLines(call.facts.filter((fact) => !fact[2]));
  const unknown = factLines(call.facts.filter((fact) => fact[2]));
  if (call.checked === 'none') unknown.push('No run reached it: it is dead code, or lies beyond what is followed.');
  else if (!call.facts.length) known.push('no buffer or partner');
  const code = visible((lineOf(call, call.line) ?? '').trim());
  return element('tr', { class: 'call' }, element('td', {}, String(call.line)),
    element('td', {}, element('b', {}, call.name), element('code', { title: code }, code)),
    element('td', {}, badge(call.checked, LEVELS[call.checked])),
    element('td', {}, ...known), element('td', {}, ...unknown));
}

function callTable() {
  return element('table', {},
    element('tr', {}, ...['Line', 'Call', 'Checked', 'Proved', 'Unknown, and why'].map((name) => element('th', {}, name))));
}

const passes = (filter, value) => !byId(filter).value || byId(filter).value === String(value);

const VIEWS = {
  findings: {
    // A compile error may explain what is missing, so those lead.
    items: Object.keys(KINDS).flatMap((kind) => data.findings.filter((found) => found.kind === kind)),
    noun: 'finding',
    passes: (found) => passes('check', found.check) && passes('kind', found.kind),
    words: (found) => `${found.check} ${found.message}`,
    heading: (found) => (found.kind === 'advice' ? 'Advice: ' : '')
      + (byId('group').value === 'check' ? found.check : pathOf(found) || 'No file'),
    group: () => element('div'),
    show: findingCard,
  },
  calls: {
    items: data.calls,
    noun: 'MPI call',
    passes: (call) => passes('level', call.checked),
    words: (call) => `${call.name} ${lineOf(call, call.line)} ${call.facts.map((fact) => fact[2]).join(' ')}`,
    heading: pathOf,
    group: callTable,
    show: callRow,
  },
};

let view = VIEWS.findings;
/** The items that pass the filters, each with its group, and how many of them are on the page. */
let listed = [];
let shown = 0;

function showMore() {
  for (const end = Math.min(listed.length, shown + BATCH); shown < end; ++shown) {
    const { item, group } = listed[shown];
    if (!group.node) {
      group.node = view.group();
      byId('list').append(element('h2', {}, `${group.heading} `, element('small', {}, countOf(group.size, view.noun))),
        group.node);
    }
    group.node.append(view.show(item, shown));
  }
  byId('more').hidden = shown === listed.length;
  byId('shown').textContent = listed.length ? `Showing ${shown} of ${countOf(listed.length, view.noun)}.`
    : `No ${view.noun}s${view.items.length ? ' pass these filters' : ''}.`;
}

function list() {
  const wanted = byId('search').value.trim().toLowerCase();
  const items = view.items.filter((item) => passes('file', item.file) && view.passes(item)
    && (!wanted || `${pathOf(item)} ${view.words(item)}`.toLowerCase().includes(wanted)));
  listed = [...groupBy(items, view.heading)].flatMap(([heading, members]) => {
    const group = { heading, size: members.length };
    return members.map((item) => ({ item, group }));
  });
  shown = 0;
  byId('list').replaceChildren();
  showMore();
}

/** Offers each key of the items, with their number. */
function offer(filter, all, items, keyOf, nameOf = String) {
  const options = [...groupBy(items, keyOf)].map(([key, same]) => new Option(`${nameOf(key)} (${same.length})`, key));
  const chosen = byId(filter).value;
  byId(filter).replaceChildren(new Option(all, ''), ...options.sort((a, b) => a.text.localeCompare(b.text)));
  if (options.some((option) => option.value === chosen)) byId(filter).value = chosen;
}

function switchTo(name) {
  view = VIEWS[name];
  for (const each of Object.keys(VIEWS)) byId(`show-${each}`).setAttribute('aria-pressed', each === name);
  for (const node of document.querySelectorAll('[data-view]')) node.hidden = node.dataset.view !== name;
  offer('file', 'All files', view.items, (item) => item.file, (file) => data.files[file].path);
  list();
}

function showTotals() {
  document.title = `${data.project} \u2013 mpi-tidy`;
  byId('project').append(data.project);
  byId('version').append(data.version);
  const [errors, faults, advice] = Object.keys(KINDS)
    .map((kind) => data.findings.filter((found) => found.kind === kind).length);
  byId('counts').append(badge(faults ? 'fault' : 'none', countOf(faults, 'fault')),
    badge(advice ? 'advice' : 'none', `${countOf(advice, 'piece')} of advice`),
    errors ? badge('error', countOf(errors, 'compile error')) : '');
  byId('coverage').hidden = !data.calls.length;
  byId('levels').append(`${countOf(data.calls.length, 'MPI call')}, checked`);
  for (const [level, words] of Object.entries(LEVELS)) {
    const count = data.calls.filter((call) => call.checked === level).length;
    byId('levels').append(badge(level, `${count} ${words}`));
    if (count) byId('bar').append(element('span', { class: level, style: `flex: ${count}` }));
  }
  for (const name of ['failures', 'summary']) byId(name).append(...data[name].map((line) => element('li', {}, line)));
}

showTotals();
offer('check', 'All checks', data.findings, (found) => found.check);
offer('kind', 'Faults and advice', data.findings, (found) => found.kind, (kind) => KINDS[kind]);
offer('level', 'All calls', data.calls, (call) => call.checked, (level) => `checked ${LEVELS[level]}`);
document.querySelector('nav').addEventListener('input', list);
byId('more').addEventListener('click', showMore);
for (const name of Object.keys(VIEWS)) byId(`show-${name}`).addEventListener('click', () => switchTo(name));
switchTo(data.findings.length || !data.calls.length ? 'findings' : 'calls');
