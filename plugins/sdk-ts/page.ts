// A page at one moment, and its elements.

import type { Observation } from "explore:plugin/page@1.1.0";
import * as reading from "explore:plugin/reading@1.1.0";
import * as records from "explore:plugin/records@1.1.0";
import type * as types from "explore:plugin/types@1.1.0";
import type { View } from "./records.js";

const Fields = class {
  constructor(fields: types.Element) {
    Object.assign(this, fields);
  }
} as new (fields: types.Element) => Readonly<types.Element>;

export class Element extends Fields {
  /** Whether a user could operate it now. */
  get isUsable(): boolean {
    const { visible, onHover, disabled, readOnly, covered } = this.states;
    return Boolean(visible || onHover) && !disabled && !readOnly && !covered;
  }

  /** Whether its value is picked from a list. */
  get isChoice(): boolean {
    return this.tag === "select" || ["choice", "choices"].includes(this.attribute("widget") ?? "");
  }

  get takesText(): boolean {
    const isPicked = this.isChoice || ["radio", "slider", "checkbox", "switch"].includes(this.role);
    return Boolean(this.states.field) && !isPicked && !["file", "color"].includes(this.attribute("type") ?? "");
  }

  /** The value of a field, or else the text. */
  get content(): string {
    return this.value ?? this.text;
  }

  attribute(name: string): string | undefined {
    return this.attributes.find(([key]) => key === name)?.[1];
  }

  /** Whether it is about any of some lexicon concepts. */
  isAbout(...concepts: string[]): boolean {
    return this.topics.some((topic) => concepts.includes(topic));
  }

  contains(other: Element): boolean {
    return this.id <= other.id && other.id < this.end;
  }
}

/** Fields that are sent together, with or without a form element. */
export interface Form {
  fields: Element[];
  submit?: Element;
}

/** A field with its value, a term with its definition, or a line such as "City: Oslo". */
export interface Fact {
  label: string;
  value: string;
  element?: Element;
}

/** A request that the app answered. GraphQL and the like have one for each call, with the status that it amounts to. */
export interface Answer {
  request: types.Request;
  /** 0 if no response came. */
  status: number;
  isOk: boolean;
  sent: string;
  text: string;
  /** Undefined unless the response is JSON. */
  json: unknown;
}

export class Page {
  constructor(
    /** The interface of the WIT, for the rest: styles, storage keys and so on. */
    readonly raw: Observation,
    /** Its position in the step: 0 before the first action. */
    readonly index = 0,
  ) {}

  get url(): string {
    return this.raw.url();
  }

  /** The path with ids replaced: `/tickets/{id}`. */
  get route(): string {
    return this.raw.route();
  }

  get title(): string {
    return this.raw.title();
  }

  /** `anonymous`, `as`, or a further role. */
  get identity(): string {
    return this.raw.identity();
  }

  /** False if the page was still busy when the wait ran out. */
  get isSettled(): boolean {
    return this.raw.settled();
  }

  /** Set where this stands for an operation of the API. */
  get operation(): types.Operation | undefined {
    return this.raw.operation();
  }

  /** The text of the highest-ranking visible heading outside the banner. */
  get heading(): string | undefined {
    const headings = ["h1", "h2", "h3"].flatMap((tag) => this.visible(tag));
    return headings.find((it) => it.region !== "banner" && it.text)?.text;
  }

  /** Whether its address, headings or form labels mention any of some lexicon concepts. */
  isAbout(...concepts: string[]): boolean {
    return this.raw.topics().some((topic) => concepts.includes(topic));
  }

  element(id: number | undefined): Element | undefined {
    return id === undefined ? undefined : wrap(this.raw.element(id));
  }

  /** The elements that match a CSS selector, hidden ones too. */
  select(css: string, within?: Element): Element[] {
    return wrapAll(this.raw.select(css, within?.id));
  }

  visible(css: string, within?: Element): Element[] {
    return this.select(`:is(${css}):visible`, within);
  }

  /** The controls that are visible or appear on hover, disabled ones too. */
  controls(within?: Element): Element[] {
    return wrapAll(this.raw.controls(within?.id));
  }

  /** The controls that hold a value. */
  fields(): Element[] {
    return wrapAll(this.raw.controlsWith({ field: true }, []));
  }

  /** The controls about any of some lexicon concepts. */
  controlsAbout(...concepts: string[]): Element[] {
    return concepts.length > 0 ? wrapAll(this.raw.controlsWith({}, concepts)) : [];
  }

  usableControls(within?: Element): Element[] {
    return this.controls(within).filter((it) => it.isUsable);
  }

  /** The first usable control with a role and a name, whatever its case. */
  find(role: string, name: string | RegExp): Element | undefined {
    const fits = (it: string) => (name instanceof RegExp ? name.test(it) : it.toLowerCase() === name.toLowerCase());
    return this.usableControls().find((it) => it.role === role && fits(it.name));
  }

  lines(within?: Element): types.TextLine[] {
    return this.raw.lines(within?.id);
  }

  shows(text: string): boolean {
    return this.lines().some((line) => line.text.includes(text));
  }

  forms(): Form[] {
    return this.raw.forms().map((it) => ({ fields: wrapAll(it.fields), submit: wrap(it.submit) }));
  }

  /** The form that has an element as a field or as its button. */
  formOf(member: Element): Form | undefined {
    return this.forms().find((form) => [...form.fields, form.submit].some((it) => it?.id === member.id));
  }

  facts(): Fact[] {
    return reading
      .facts(this.raw)
      .map(({ label, value, element }) => ({ label, value, element: this.element(element) }));
  }

  /** The rows or cards of the list that the page is about. */
  entries(): Element[] {
    return [...(reading.mainList(this.raw)?.members ?? [])].flatMap((id) => this.element(id) ?? []);
  }

  /** The nearest row, card or list item around an element. */
  itemOf(element: Element): Element | undefined {
    return this.element(this.raw.itemOf(element.id));
  }

  /** The element of this page that stands where `element` stood on `other`. */
  counterpart(other: Page, element: Element): Element | undefined {
    return wrap(this.raw.counterpart(other.raw, element.id));
  }

  /** These three are since the page before. */
  requests(): types.Request[] {
    return this.raw.requests();
  }

  events(): types.Event[] {
    return this.raw.events();
  }

  /** The app's own page loads and calls, less those that the bounds stopped. */
  answers(): Answer[] {
    return this.requests().flatMap((request, at) => {
      const isForData = ["document", "xhr", "fetch", "direct"].includes(request.kind);
      if (!request.firstParty || request.blocked || !isForData) return [];
      const calls = this.raw.calls(at).map((it) => answer(it.request, it.arguments, it.outcome));
      return calls.length > 0 ? calls : [answer(request, this.raw.requestBody(at), this.raw.responseBody(at))];
    });
  }

  /** The run's records of which it has a mark. */
  records(): records.KnownRecord[] {
    return records.onPage(this.raw);
  }

  /** The row, the page or the form of the record with a mark. */
  viewOf(mark: string, view: View): Element | undefined {
    return this.element(records.sightings(this.raw, mark).find((it) => it.view === view)?.element);
  }

  /** What a form holds that should read back. `member` is the form, one of its fields or its button. */
  fieldsOf(member: Element): records.Field[] {
    return records.fields(this.raw, member.id);
  }

  /** What a row shows in the column of a field, or a part of the page beside its label. */
  shownAs(within: Element, label: string): string | undefined {
    return records.shownAs(this.raw, within.id, label)?.[1];
  }

  /** The control that shows the next page of a list. */
  nextPage(): Element | undefined {
    return this.element(records.nextPage(this.raw));
  }

  searchBox(): Element | undefined {
    return this.element(records.searchBox(this.raw));
  }
}

const wrap = (fields?: types.Element) => fields && new Element(fields);
const wrapAll = (all: types.Element[]) => all.map((fields) => new Element(fields));

function answer(request: types.Request, sent = "", text = ""): Answer {
  const status = request.status ?? 0;
  return { request, status, isOk: status >= 200 && status < 300, sent, text, json: parsed(text) };
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
