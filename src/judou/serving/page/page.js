// Text reaches the page only through `append` and `textContent`, so it is never read as markup.

const SURE = 0.9;
const [token, model, text, status, answer] = ["token", "model", "text", "status", "answer"].map(
  (id) => document.getElementById(id),
);

// By the name of a model's output: the option that adds confidences, and a prediction as [word, mark, confidence].
const OUTPUTS = {
  words: {
    language: "zh",
    params: { offsets: true },
    pieces: (tokens) => tokens.map((each) => [each.text, "", each.confidence]),
  },
  text: {
    language: "vi",
    params: { marks: true },
    pieces: ({ marks }) => marks.map((each) => [each.word, each.text, each.confidence]),
  },
};

async function call(path, body) {
  const headers = { "Content-Type": "application/json" };
  if (token.value) headers.Authorization = `Bearer ${token.value.trim()}`;
  const reply = await fetch(path, { method: body ? "POST" : "GET", headers, body: JSON.stringify(body) });
  if (reply.status === 401) {
    document.getElementById("token-field").hidden = false;
    throw new Error(token.value ? "That token is wrong." : "This server needs its token.");
  }
  const content = await reply.json();
  if (!reply.ok) throw new Error(content.error);
  return content;
}

async function listModels() {
  if (model.length) return;
  const { models } = await call("v2/models");
  model.replaceChildren(...models.map((name) => new Option(name, name)));
}

function element(name, ...children) {
  const made = document.createElement(name);
  made.append(...children);
  return made;
}

function paragraph(pieces) {
  const line = element("p");
  for (const [word, mark, confidence] of pieces) {
    const piece = element(confidence < SURE ? "mark" : "span", word, mark && element("ins", mark));
    piece.title = `${Math.floor(100 * confidence)}% sure`;
    line.append(piece, " ");
  }
  return line;
}

async function run() {
  answer.replaceChildren();
  await listModels();
  const name = encodeURIComponent(model.value);
  const output = (await call(`v2/models/${name}`)).outputs[0].name;
  const { language, params, pieces } = OUTPUTS[output];
  const inputs = text.value.split("\n").filter((line) => line.trim());
  const reply = await call(`invocations?model=${name}`, { inputs, params });
  Object.assign(answer, { lang: language, className: output });
  answer.replaceChildren(...reply.predictions.map(pieces).map(paragraph));
  return `${reply.model_name}, version ${reply.model_version}`;
}

async function reporting(work) {
  const button = document.querySelector("button");
  button.disabled = true;
  status.textContent = "Working…";
  status.textContent = await work().catch((error) => error.message);
  button.disabled = false;
}

document.querySelector("form").addEventListener("submit", (event) => {
  event.preventDefault();
  reporting(run);
});
token.addEventListener("change", () => listModels().catch(() => {})); // Run reports what is wrong
reporting(listModels);
