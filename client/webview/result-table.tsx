import type { JSX } from 'preact';
import type { Table } from '../../simulation/study/tables';

export function ResultTable({ table: { subject, measures, sides, rows } }: { table: Table }): JSX.Element {
  const classOf = (measure: number): string => (measure === 0 ? 'amount first' : 'amount');
  return (
    <div class="scrolls">
      <table
        class="results"
        aria-label={`${subject} results`}
        style={{ '--measures': measures.length, '--cells': measures.length * sides.length }}
      >
        <thead>
          <tr>
            <th rowSpan={2} scope="col">
              {subject}
            </th>
            {sides.map((side) => (
              <th class="amount first" colSpan={measures.length} scope="colgroup">
                {side}
              </th>
            ))}
          </tr>
          <tr>
            {sides.flatMap(() =>
              measures.map((measure, index) => (
                <th class={`${classOf(index)} muted`} scope="col">
                  {measure}
                </th>
              )),
            )}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ name, cells }) => (
            <tr>
              <th scope="row">{name}</th>
              {cells.flatMap((side) => side.map((cell, index) => <td class={classOf(index)}>{cell}</td>))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
