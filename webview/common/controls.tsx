// The one module that imports the toolkit.
import {
  provideVSCodeDesignSystem,
  vsCodeButton,
  vsCodeCheckbox,
  vsCodeProgressRing,
  vsCodeTextField,
} from "@vscode/webview-ui-toolkit";
import { type ComponentChildren, h, type VNode } from "preact";

provideVSCodeDesignSystem().register(vsCodeButton(), vsCodeCheckbox(), vsCodeProgressRing(), vsCodeTextField());

type FieldEvent = { currentTarget: HTMLInputElement };

interface ButtonProps {
  onClick(): void;
  children: ComponentChildren;
  appearance?: "primary" | "secondary" | "icon";
  /** Names a button that shows only an icon. */
  label?: string;
  disabled?: boolean;
}

export function Button({ label, appearance = "secondary", children, ...rest }: ButtonProps): VNode {
  return h<Record<string, unknown>>(
    "vscode-button",
    { ...rest, appearance, title: label, "aria-label": label },
    children,
  );
}

export function Checkbox(props: { checked: boolean; onChange(checked: boolean): void; children: string }): VNode {
  const onChange = ({ currentTarget }: FieldEvent): void => {
    // The toolkit also fires this when the property is set.
    if (currentTarget.checked !== props.checked) props.onChange(currentTarget.checked);
  };
  return h<Record<string, unknown>>("vscode-checkbox", { checked: props.checked, onChange }, props.children);
}

interface TextFieldProps {
  label: string;
  value: string;
  onInput(value: string): void;
  onEnter?(): void;
  placeholder?: string;
  autofocus?: boolean;
}

export function TextField({ label, onInput, onEnter, ...rest }: TextFieldProps): VNode {
  const events = {
    onInput: (event: FieldEvent) => onInput(event.currentTarget.value),
    onKeyDown: (event: KeyboardEvent) => event.key === "Enter" && !event.isComposing && onEnter?.(),
  };
  return h<Record<string, unknown>>("vscode-text-field", { ...rest, ...events }, label);
}

interface DropdownProps<Value> {
  label: string;
  value: Value;
  options: readonly (readonly [value: Value, text: string])[];
  onChange(value: Value): void;
}

/** A native select, as in the editor's own settings: the toolkit's loses its value when its options change. */
export function Dropdown<Value extends string>({ label, value, options, onChange }: DropdownProps<Value>): VNode {
  return (
    <select aria-label={label} title={label} value={value} onChange={(e) => onChange(e.currentTarget.value as Value)}>
      {options.map(([option, text]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
    </select>
  );
}

export function Spinner({ label }: { label: string }): VNode {
  return h<Record<string, unknown>>("vscode-progress-ring", { "aria-label": label });
}

/** A button that looks like a link. */
export function Link(props: { onClick(): void; title?: string; children: ComponentChildren }): VNode {
  return <button type="button" class="link" {...props} />;
}
