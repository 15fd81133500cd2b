import type { Usage } from "../api/types";
import { dollars } from "./amounts";

export function UsageTable({ by, rows }: { by: string; rows: { name: string; used: Usage }[] }) {
  return (
    <table className="usage-table" aria-label={`By ${by.toLowerCase()}`}>
      <thead>
        <tr>
          {[by, "Tokens in", "Tokens out", "Cost"].map((heading) => (
            <th key={heading} scope="col">
              {heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ name, used: { inputTokens = 0, outputTokens = 0, cost } }) => (
          <tr key={name}>
            <th scope="row">{name}</th>
            <td>{inputTokens.toLocaleString("en")}</td>
            <td>{outputTokens.toLocaleString("en")}</td>
            <td>{cost == null ? <span className="muted">No price</span> : dollars(cost)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
