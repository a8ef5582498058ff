import Select from "react-select";
import AsyncSelect from "react-select/async";
import CreatableSelect from "react-select/creatable";
import { Form, Kept, OPTIONS, show } from "../shared/page.jsx";

const values = (chosen) => String([chosen].flat().map((it) => it?.value ?? ""));
const search = async (text) => {
  const people = await (await fetch("/people")).json();
  return people.filter((it) => it.toLowerCase().includes(text.toLowerCase())).map((it) => ({ value: it, label: it }));
};
const field = (name, label, Widget, props) => (
  <Kept name={name} as={values}>
    {(value, set) => (
      <>
        <label>{label}</label>
        <Widget options={OPTIONS} value={value} onChange={set} {...props} />
      </>
    )}
  </Kept>
);

show(
  <Form>
    {field("single", "Fruit", Select, { name: "fruit", required: true })}
    {field("several", "Basket", Select, { isMulti: true, closeMenuOnSelect: false })}
    {field("fixed", "Snack", Select, { isSearchable: false, menuPortalTarget: document.body })}
    {field("remote", "Owner", AsyncSelect, { loadOptions: search, options: undefined })}
    {field("made", "Topic", CreatableSelect)}
  </Form>,
);
