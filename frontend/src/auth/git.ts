/** The start of a git command that signs in with a token. */
export const gitWith = (token: string) => `git -c http.extraHeader="Authorization: Bearer ${token}"`;

export const cloneMemory = (token: string) => `${gitWith(token)} clone ${location.origin}/git/memory.git`;
