import { Suspense, type ReactNode } from "react";
import { create } from "zustand";

const useDialog = create<{ dialog: ReactNode }>(() => ({ dialog: null }));

/** One dialog is open at a time. It lives outside its opener, which is often a menu about to close. */
export function openDialog(dialog: ReactNode) {
  useDialog.setState({ dialog });
}

export function closeDialog() {
  useDialog.setState({ dialog: null });
}

export function DialogOutlet() {
  return <Suspense>{useDialog((state) => state.dialog)}</Suspense>;
}
