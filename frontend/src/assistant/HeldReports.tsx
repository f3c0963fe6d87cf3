import type { Announcement } from "../api/events";
import { Icon } from "../controls/Icon";
import { t } from "../words";
import { moment } from "../words/format";

export interface HeldReport extends Announcement {
  reason: keyof typeof t.heldBecause;
  /** The report that the model compared it with, if any. */
  earlier: string;
}

export function HeldReports({ reports }: { reports: HeldReport[] }) {
  return (
    <section>
      <h2>{t.heldBack}</h2>
      <ul class="items" aria-label={t.heldBack}>
        {reports.map(({ level, title, text, time, reason, earlier }) => (
          <li class={level}>
            <Icon name={reason === "quiet_hours" ? "clock" : "eye"} />
            <div class="item-text">
              {title && <strong>{title}</strong>}
              <p>{text}</p>
              <small>
                {moment(time)} · {t.heldBecause[reason]}
              </small>
              {earlier && <small>{t.comparedWith(earlier)}</small>}
            </div>
          </li>
        ))}
      </ul>
    </section>
  );
}
