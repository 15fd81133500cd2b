// The real @ag-ui/client, driven by a test: each line in asks for a run, and each line out is an event or a run's end.
import { createRequire } from "node:module";
import { createInterface } from "node:readline";

const { HttpAgent } = createRequire(new URL("../../frontend/", import.meta.url))("@ag-ui/client");
const { url, token, threadId } = JSON.parse(process.env.AGENT);
const agent = new HttpAgent({ url, threadId: threadId ?? undefined, headers: { Authorization: `Bearer ${token}` } });
const tell = (news) => process.stdout.write(`${JSON.stringify(news)}\n`);

// The client mends some breaches of the protocol, and only warns of them.
const complaints = [];
console.warn = console.error = (...words) => complaints.push(words.join(" "));

for await (const line of createInterface({ input: process.stdin })) {
  const { content, abortAt, ...parameters } = JSON.parse(line);
  if (content) agent.addMessage({ id: `user-${agent.messages.length}`, role: "user", content });
  const onEvent = ({ event }) => {
    tell({ event });
    if (abortAt && event.delta?.includes(abortAt)) agent.abortRun();
  };
  const outcome = await agent.runAgent(parameters, { onEvent }).catch((error) => ({ thrown: error.message }));
  tell({ end: { ...outcome, threadId: agent.threadId, messages: agent.messages, complaints: complaints.splice(0) } });
}
