import * as Dropdown from "@radix-ui/react-dropdown-menu";
import { Check, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

interface MenuProps {
  trigger: ReactNode;
  align?: "start" | "center" | "end";
  children: ReactNode;
}

export function Menu({ trigger, align = "start", children }: MenuProps) {
  // A modal menu locks scrolling with an inline style sheet, which a strict content security policy refuses.
  return (
    <Dropdown.Root modal={false}>
      <Dropdown.Trigger asChild>{trigger}</Dropdown.Trigger>
      <Dropdown.Portal>
        <Dropdown.Content className="menu" align={align} sideOffset={6} collisionPadding={8}>
          {children}
        </Dropdown.Content>
      </Dropdown.Portal>
    </Dropdown.Root>
  );
}

interface ItemProps {
  icon?: LucideIcon;
  danger?: boolean;
  /** Makes it one of a set of choices. */
  checked?: boolean;
  onSelect: () => void;
  children: ReactNode;
}

export function MenuItem({ icon: Icon, danger, checked, onSelect, children }: ItemProps) {
  const choice = checked === undefined ? {} : { role: "menuitemradio", "aria-checked": checked };
  return (
    <Dropdown.Item className={danger ? "menu-item danger" : "menu-item"} onSelect={onSelect} {...choice}>
      {Icon && <Icon />}
      <span className="grow truncate">{children}</span>
      {checked && <Check />}
    </Dropdown.Item>
  );
}

export function MenuSeparator() {
  return <Dropdown.Separator className="menu-separator" />;
}
