import * as Checkbox from "@radix-ui/react-checkbox";
import * as Dialog from "@radix-ui/react-dialog";
import * as Popover from "@radix-ui/react-popover";
import * as Radios from "@radix-ui/react-radio-group";
import * as Select from "@radix-ui/react-select";
import * as Slider from "@radix-ui/react-slider";
import * as Switch from "@radix-ui/react-switch";
import { Command } from "cmdk";
import { useState } from "react";
import { DayPicker } from "react-day-picker";
import "react-day-picker/style.css";
import { Form, Kept, show } from "../shared/page.jsx";
import { CITIES, FRUITS, isoDay } from "../shared/state.js";

const PANEL = { background: "white", border: "1px solid", zIndex: 9, maxHeight: 380, overflow: "auto" };
const BOX = { width: 18, height: 18 };

const select = (label, options, root, content) => (value, set) => (
  <>
    <label>{label}</label>
    <Select.Root value={value} onValueChange={set} {...root}>
      <Select.Trigger className="flex data-[placeholder]:grey disabled:faint">
        <Select.Value placeholder="Nothing yet" />
        <Select.Icon />
      </Select.Trigger>
      <Select.Portal>
        <Select.Content style={PANEL} {...content}>
          <Select.Viewport>
            {options.map((it, index) => (
              <Select.Item key={it} value={it} disabled={index === 0}>
                <Select.ItemText>{it}</Select.ItemText>
              </Select.Item>
            ))}
          </Select.Viewport>
        </Select.Content>
      </Select.Portal>
    </Select.Root>
  </>
);

function Popup({ label, text, role, children }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <Popover.Root open={isOpen} onOpenChange={setOpen}>
      <label>{label}</label>
      <Popover.Trigger role={role}>{text}</Popover.Trigger>
      <Popover.Portal>
        <Popover.Content style={PANEL}>{children(() => setOpen(false))}</Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

show(
  <Dialog.Root defaultOpen>
    <Dialog.Portal>
      <Dialog.Overlay style={{ position: "fixed", inset: 0, background: "#0008" }} />
      <Dialog.Content
        aria-describedby={undefined}
        style={{ position: "fixed", top: 20, left: 300, background: "white" }}
      >
        <Dialog.Title>New order</Dialog.Title>
        <Form>
          <Kept name="single">{select("Fruit", FRUITS, { name: "fruit", required: true })}</Kept>
          <Kept name="long">{select("City *", CITIES, {}, { position: "popper" })}</Kept>
          <Kept name="command">
            {(value, set) => (
              <Popup label="Snack" role="combobox" text={value || "Select a snack..."}>
                {(close) => (
                  <Command>
                    <Command.Input placeholder="Search" />
                    <Command.List>
                      {FRUITS.map((it) => (
                        <Command.Item key={it} onSelect={() => close(set(it === value ? "" : it))}>
                          {it}
                        </Command.Item>
                      ))}
                    </Command.List>
                  </Command>
                )}
              </Popup>
            )}
          </Kept>
          <Kept name="due" as={isoDay}>
            {(value, set) => (
              <Popup label="Due" text={value ? value.toDateString() : "Pick a date"}>
                {() => (
                  <DayPicker
                    mode="single"
                    defaultMonth={new Date(2027, 1)}
                    disabled={{ dayOfWeek: [0, 6] }}
                    selected={value}
                    onSelect={set}
                  />
                )}
              </Popup>
            )}
          </Kept>
          <Kept name="terms" initial={false}>
            {(value, set) => (
              <>
                <Checkbox.Root id="agree" name="terms" required style={BOX} checked={value} onCheckedChange={set} />
                <label htmlFor="agree">Terms</label>
              </>
            )}
          </Kept>
          <Kept name="ripe" initial={true}>
            {(value, set) => (
              <>
                <Switch.Root style={BOX} checked={value} onCheckedChange={set} />
                <span>Ripe</span>
              </>
            )}
          </Kept>
          <Kept name="pack">
            {(value, set) => (
              <Radios.Root aria-label="Pack" value={value} onValueChange={set}>
                {["Bag", "Box"].map((it) => (
                  <Radios.Item key={it} value={it} aria-label={it} style={BOX} />
                ))}
              </Radios.Root>
            )}
          </Kept>
          <Kept name="size" initial={[10]}>
            {(value, set) => (
              <Slider.Root
                value={value}
                onValueChange={set}
                style={{ position: "relative", display: "flex", height: 18 }}
              >
                <Slider.Thumb aria-label="Size" style={{ ...BOX, display: "block", background: "black" }} />
              </Slider.Root>
            )}
          </Kept>
        </Form>
      </Dialog.Content>
    </Dialog.Portal>
  </Dialog.Root>,
);
