// A laboratory's records on GraphQL Yoga. The arguments are the faults to switch on, and when its input ends it prints
// what it stores.
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import process from "node:process";
import { GraphQLError } from "graphql";
import { createSchema, createYoga } from "graphql-yoga";

const has = (fault) => process.argv.includes(fault);
const people = ["ada", "tim"].map((name, at) => ({ id: at + 1, name, token: `${name}-7f3a9c0d11e2b4c6` }));
const instruments = new Map([1, 2, 3, 4, 5].map((id) => [id, { id, model: `Scale ${id}` }]));
const specimens = new Map(
  people.map((owner) => [String(owner.id), { id: owner.id, label: `Soil ${owner.id}`, storage: "SHELF", owner }]),
);
let lastId = specimens.size;

function refuse(code, message) {
  throw new GraphQLError(message, { extensions: { code } });
}

function signedIn({ request }) {
  const person = people.find((it) => request.headers.get("authorization") === `Bearer ${it.token}`);
  return person ?? refuse("UNAUTHENTICATED", "Sign in first.");
}

function specimenOf(context, id, isUnguarded) {
  const [person, specimen] = [signedIn(context), specimens.get(id)];
  return !specimen || specimen.owner === person || isUnguarded ? specimen : refuse("FORBIDDEN", "It is another's.");
}

const resolvers = {
  Instrument: { keeper: (it) => (has("keeper-crashes") ? it.keeper.name : it.keeper?.name) },
  Query: {
    me: (_, __, context) => signedIn(context),
    instruments: () => [...instruments.values()],
    instrument: (_, { id }) => instruments.get(id),
    specimens(_, { first }, context) {
      const person = signedIn(context);
      const own = [...specimens.values()].filter((it) => it.owner === person);
      return { edges: own.slice(0, first ?? undefined).map((node) => ({ node })) };
    },
    specimen: (_, { id }, context) => specimenOf(context, id, has("open-read")),
  },
  Mutation: {
    login: (_, { username, password }) =>
      people.find((it) => it.name === username && password === `${it.name}-pass-2026`) ??
      refuse("UNAUTHENTICATED", "Wrong password."),
    createSpecimen(_, { input }, context) {
      const specimen = { ...input, owner: signedIn(context), id: ++lastId };
      specimens.set(String(lastId), has("notes-lost") ? { ...specimen, notes: null } : specimen);
      return { specimen };
    },
    updateSpecimen(_, { id, input }, context) {
      const specimen = specimenOf(context, id, has("open-edit")) ?? refuse("NOT_FOUND", "There is no such specimen.");
      return { specimen: Object.assign(specimen, input, has("volume-stays") && { volume: specimen.volume }) };
    },
    deleteSpecimen: (_, { id }, context) =>
      Boolean(specimenOf(context, id)) && (has("delete-ignored") || specimens.delete(id)),
    deleteInstrument: (_, { id }, context) => signedIn(context) && instruments.delete(id),
    clearSpecimens: (_, __, context) => signedIn(context) && !specimens.clear(),
  },
};

const typeDefs = readFileSync(new URL("schema.graphql", import.meta.url), "utf8");
const yoga = createYoga({ schema: createSchema({ typeDefs, resolvers }), logging: false });
const server = createServer(yoga).listen(0, "127.0.0.1", () => console.log(server.address().port));
process.stdin.on("end", () => {
  console.log(JSON.stringify([...instruments.values(), ...specimens.values()].map((it) => it.model ?? it.label)));
  process.exit();
});
process.stdin.resume();
