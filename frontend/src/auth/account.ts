import { useQuery } from "@tanstack/react-query";
import { api, data, isTransient } from "../api/client";
import { forgetToken, keepToken, useToken } from "./token";

export async function signIn(token: string) {
  const lasting = await data(api.POST("/api/sign-in", { headers: { Authorization: `Bearer ${token}` } }));
  const earlier = useToken.getState().token;
  keepToken(lasting.token);
  // The server opens a new link at every start, and each would otherwise leave a live token behind.
  if (earlier)
    api.POST("/api/sign-out", { headers: { Authorization: `Bearer ${earlier}` } }).catch(() => undefined);
}

export async function signOut() {
  await api.POST("/api/sign-out");
  forgetToken();
}

/** Trades the token in the link that the server prints for a lasting one, and takes it out of the address bar. */
export async function signInFromLink() {
  const token = new URLSearchParams(location.hash.slice(1)).get("signin");
  if (!token) return;
  history.replaceState(null, "", location.pathname + location.search);
  await signIn(token).catch((error: unknown) => {
    const problem = isTransient(error)
      ? error.message
      : "That sign-in link is no longer valid. Restart the server for a new one.";
    useToken.setState({ problem });
  });
}

export function useMe() {
  return useQuery({ queryKey: ["me"], queryFn: () => data(api.GET("/api/me")), staleTime: 60_000 }).data;
}
