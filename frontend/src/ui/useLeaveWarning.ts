import { useEffect } from "react";

/** Has the browser ask before the page is closed or reloaded. */
export function useLeaveWarning(wanted: boolean) {
  useEffect(() => {
    if (!wanted) return;
    const hold = (event: Event) => event.preventDefault();
    addEventListener("beforeunload", hold);
    return () => removeEventListener("beforeunload", hold);
  }, [wanted]);
}
