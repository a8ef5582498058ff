import { Autocomplete, Dialog, FormControlLabel, MenuItem, Slider, Switch, TextField } from "@mui/material";
import { DatePicker, LocalizationProvider } from "@mui/x-date-pickers";
import { AdapterDayjs } from "@mui/x-date-pickers/AdapterDayjs";
import { useState } from "react";
import { Form, Kept, show } from "../shared/page.jsx";
import { FRUITS, isoDay } from "../shared/state.js";

const items = FRUITS.map((it) => (
  <MenuItem key={it} value={it}>
    {it}
  </MenuItem>
));
const select = (label, props) => (value, set) => (
  <TextField
    select
    fullWidth
    size="small"
    label={label}
    value={value}
    onChange={(event) => set(event.target.value)}
    {...props}
  >
    <MenuItem value="">None</MenuItem>
    {items}
  </TextField>
);
const complete = (label, props) => (value, set) => (
  <Autocomplete
    size="small"
    options={FRUITS}
    value={value}
    onChange={(_, it) => set(it)}
    renderInput={(input) => <TextField {...input} label={label} />}
    {...props}
  />
);

function Page() {
  const [isOpen, setOpen] = useState(true);
  return (
    <Dialog open={isOpen} onClose={() => setOpen(false)}>
      <Form>
        <Kept name="single">{select("Fruit", { name: "fruit", required: true })}</Kept>
        <Kept name="several" initial={[]}>
          {select("Basket", { slotProps: { select: { multiple: true } } })}
        </Kept>
        <Kept name="complete" initial={null}>
          {complete("Snack")}
        </Kept>
        <Kept name="chips" initial={[]}>
          {complete("Salad", { multiple: true })}
        </Kept>
        <Kept name="free" initial={[]}>
          {complete("Topics", { multiple: true, freeSolo: true, options: [] })}
        </Kept>
        <Kept name="ripe" initial={false}>
          {(value, set) => (
            <FormControlLabel label="Ripe" control={<Switch checked={value} onChange={(_, it) => set(it)} />} />
          )}
        </Kept>
        <Kept name="size" initial={10}>
          {(value, set) => <Slider aria-label="Size" value={value} onChange={(_, it) => set(it)} />}
        </Kept>
        <LocalizationProvider dateAdapter={AdapterDayjs}>
          <Kept name="due" initial={null} as={isoDay}>
            {(value, set) => <DatePicker label="Due" value={value} onChange={set} />}
          </Kept>
        </LocalizationProvider>
      </Form>
    </Dialog>
  );
}

show(<Page />);
