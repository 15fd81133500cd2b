import { queryOptions, useQuery } from "@tanstack/react-query";
import { api, data, isTransient } from "../api/client";
import { queryClient } from "../api/queries";
import { messageOf } from "../ui/words";
import { issuerQuery, RETURN_PATH, returnFromIssuer } from "./issuer";
import { forgetPerson, keepToken, useToken } from "./token";

function replaceToken(token: string) {
  const earlier = useToken.getState().token;
  keepToken(token);
  // The server opens a new link at every start, and each would otherwise leave a live token behind.
  if (earlier)
    api.POST("/api/sign-out", { headers: { Authorization: `Bearer ${earlier}` } }).catch(() => undefined);
}

export async function signIn(token: string) {
  const lasting = await data(api.POST("/api/sign-in", { headers: { Authorization: `Bearer ${token}` } }));
  replaceToken(lasting.token);
}

export async function signOut() {
  // An issuer that is down must not keep anyone signed in here.
  const issuer = await queryClient.query({ ...issuerQuery, retry: false }).catch(() => null);
  await api.POST("/api/sign-out");
  forgetPerson();
  // Or the issuer would sign the next person at this browser in, with no question.
  if (issuer?.signOutUrl) location.assign(issuer.signOutUrl);
}

/** Trades what the address bar holds, an issuer's code or a link's token, for a lasting token. */
export async function signInFromAddress() {
  if (location.pathname === RETURN_PATH)
    return returnFromIssuer().then(replaceToken, (error: unknown) =>
      useToken.setState({ problem: messageOf(error) }),
    );

  const token = new URLSearchParams(location.hash.slice(1)).get("signin");
  if (!token) return;
  history.replaceState(null, "", location.pathname + location.search);
  await signIn(token).catch((error: unknown) => {
    const problem = isTransient(error)
      ? error.message
      : "That sign-in link is no longer valid. Ask for a new one, or restart the server if it is yours.";
    useToken.setState({ problem });
  });
}

export const meQuery = queryOptions({
  queryKey: ["me"],
  queryFn: () => data(api.GET("/api/me")),
  staleTime: 60_000,
});

export function useMe() {
  return useQuery(meQuery).data;
}

/** Who is signed in, once the page has been told. */
export function myId(): string | undefined {
  return queryClient.getQueryData(meQuery.queryKey)?.id;
}

export async function isSignedInAs(userId: string): Promise<boolean> {
  if (!useToken.getState().token) return false;
  return (await queryClient.query({ ...meQuery, staleTime: "static" })).id === userId;
}
