// Search, filters and similar papers, over the files that finder.py writes. Words are split as they are there.
const root = new URL("..", import.meta.url);
const loaded = new Map();
const PAGE = 15;

function load(name) {
  if (!loaded.has(name)) {
    const reply = fetch(new URL(`find/${name}.json`, root), { cache: "no-cache" }).then((response) => response.json());
    reply.catch(() => loaded.delete(name));
    loaded.set(name, reply);
  }
  return loaded.get(name);
}

const index = await load("index");
const size = index.weights.length;
const fold = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
const ending = new RegExp(index.ending, "u");
// A pasted link or citation stands for the bare id, without its version.
const arxivId = /(?:\S*(?:arxiv\.org\/\w+\/|arxiv[:.]))?(\d{4}\.\d{4,5}|[a-z-]+\/\d{7})(?:v\d+)?(?:\.pdf)?/g;
const doiPrefix = /(?:https?:\/\/)?(?:dx\.)?doi(?:\.org\/|: ?)(?=10\.)/g;

function words(text) {
  const plain = fold(text.slice(0, 1000)).replace(doiPrefix, "").replace(arxivId, "$1");
  const found = (plain.match(/[\p{L}\p{N}]{2,}/gu) ?? []).filter((word) => !index.stop.includes(word));
  return [...new Set(found.map((word) => word.replace(ending, "")))].slice(0, 24);
}

/** The entries that have a term, each with the term's weight there: more if it is rare, and more in a title. */
async function postings(term) {
  let shard = 0;
  for (const character of term) shard = (shard * 31 + character.codePointAt(0)) % 1000003;
  const file = await load(`words/${shard % index.shards}`);
  const found = new Map();
  let number = 0;
  for (const gap of Object.hasOwn(file, term) ? file[term] : []) found.set((number += gap) >> 1, number & 1 ? 2.5 : 1);
  const rarity = Math.log(1 + size / (1 + found.size));
  for (const [entry, weight] of found) found.set(entry, weight * rarity);
  return found;
}

/** Scores by entry. An entry needs all of `required`; `wanted` terms only add to its score. */
async function match(required, wanted = []) {
  const [needs, wants] = await Promise.all([required, wanted].map((terms) => Promise.all(terms.map(postings))));
  const fewest = needs.reduce((one, other) => (other.size < one.size ? other : one));
  const scores = new Map();
  for (const entry of fewest.keys()) {
    if (!needs.every((list) => list.has(entry))) continue;
    scores.set(entry, [...needs, ...wants].reduce((sum, list) => sum + (list.get(entry) ?? 0), 0));
  }
  return scores;
}

/** List items, which the build has already escaped. Their links start at the site's root. */
async function rows(entries) {
  const row = async (entry) => (await load(`rows/${Math.floor(entry / index.rows)}`))[entry % index.rows];
  const list = document.createElement("template");
  list.innerHTML = (await Promise.all(entries.map(row))).join("");
  for (const link of list.content.querySelectorAll("a")) link.href = new URL(link.getAttribute("href"), root);
  return [...list.content.children];
}

function startFinder(form) {
  const [results, total, more] = ["results", "total", "more"].map((id) => document.getElementById(id));
  let ranked = [];

  async function showMore() {
    const [mine, shown] = [ranked, results.children.length];
    const items = await rows(mine.slice(shown, shown + PAGE));
    if (mine !== ranked || shown !== results.children.length) return;
    results.append(...items);
    more.hidden = results.children.length >= ranked.length;
  }

  async function search() {
    const asked = () => new URLSearchParams([...new FormData(form)].filter(([, value]) => value.trim())).toString();
    const query = asked();
    const { q = "", sort = "", ...filters } = Object.fromEntries(new URLSearchParams(query));
    const terms = [...words(q), ...Object.entries(filters).map(([name, value]) => fold(`${name}:${value.trim()}`).replace(/\s+/g, " "))];
    const scores = await match(q ? (terms.length ? terms : ["?"]) : ["kind:paper", ...terms]);
    if (query !== asked()) return; // something else was typed meanwhile
    const orders = { "": (entry) => (q ? scores.get(entry) : 0), new: () => 0, relevance: (entry) => index.weights.charCodeAt(entry) };
    ranked = [...scores.keys()].sort((a, b) => orders[sort](b) - orders[sort](a) || b - a);
    history.replaceState(null, "", query ? `?${query}` : location.pathname);
    results.replaceChildren();
    await showMore();
    total.textContent = `${ranked.length.toLocaleString("en")} ${ranked.length === 1 ? "result" : "results"}`;
  }

  const report = (work) => () => work().catch(() => (total.textContent = "The search index did not load. Try again."));
  for (const [term, count] of Object.entries(index.filters)) {
    const [, name, value] = term.match(/^(.*?):(.*)$/s);
    form.elements[name].add(new Option(`${value} (${count})`, value));
  }
  for (const [name, value] of new URLSearchParams(location.search)) {
    const field = form.elements.namedItem(name);
    if (!field) continue;
    field.value = field.options ? fold(value) : value;
    if (field.selectedIndex === -1) {
      if (["topic", "tag", "action"].includes(name)) field.add(new Option(`${value} (0)`, value, false, true)); // not "Any", which would show all
      else field.value = "";
    }
  }
  let timer;
  form.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(report(search), 200);
  };
  form.onsubmit = (event) => event.preventDefault();
  more.onclick = report(showMore);
  report(search)();
}

async function showSimilar(list) {
  const scores = await match(["kind:paper"], words(`${document.title} ${list.dataset.words}`));
  const [floor] = (await postings("kind:paper")).values(); // the score of a paper that shares no word
  const best = [...scores.keys()].filter((entry) => scores.get(entry) > floor).sort((a, b) => scores.get(b) - scores.get(a));
  const others = (await rows(best.slice(0, 6))).filter((item) => item.querySelector("a").pathname !== location.pathname);
  list.append(...others.slice(0, 5));
}

const [form, similar] = ["finder", "similar"].map((id) => document.getElementById(id));
if (form) startFinder(form);
if (similar) showSimilar(similar);
