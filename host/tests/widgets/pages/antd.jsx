import { Button, DatePicker, Form as Layout, Select, Slider, Switch, Upload } from "antd";
import dayjs from "dayjs";
import { Form, Kept, OPTIONS, show } from "../shared/page.jsx";
import { CITIES, isoDay } from "../shared/state.js";

const field = (name, label, Widget, { initial = null, as, required, ...props }) => (
  <Kept name={name} initial={initial} as={as}>
    {(value, set) => (
      <Layout.Item label={label} required={required} style={{ margin: 0 }}>
        <Widget value={value} onChange={set} {...props} />
      </Layout.Item>
    )}
  </Kept>
);
const Attach = ({ onChange }) => (
  <Upload beforeUpload={(file) => (onChange(file.name), false)}>
    <Button>Attach</Button>
  </Upload>
);

show(
  <Form>
    {field("single", "Fruit", Select, { options: OPTIONS, placeholder: "Nothing yet", required: true })}
    {field("several", "Basket", Select, { options: OPTIONS, mode: "multiple", initial: [] })}
    {field("long", "City", Select, { options: CITIES.map((value) => ({ value })) })}
    {field("free", "Topics", Select, { mode: "tags", initial: [] })}
    {field("due", "Due", DatePicker, { as: isoDay })}
    {field("start", "Start", DatePicker, { as: isoDay, format: "DD.MM.YYYY", defaultPickerValue: dayjs("2027-02-01") })}
    {field("ripe", "Ripe", Switch, { initial: false })}
    {field("size", "Size", Slider, { initial: 10 })}
    {field("scan", "Scan", Attach, {})}
  </Form>,
);
