import { BUILTIN, textResult, ToolError, type Tool } from '../tool';

const DAY_MS = 86_400_000;

export const currentDate: Tool = {
  name: 'current_date',
  description:
    "Gives today's date, the weekday and the current time in any time zone, with the day of the year and the days left in the year.",
  inputSchema: {
    type: 'object',
    properties: { timezone: { type: 'string', description: "An IANA zone such as Asia/Tokyo. Default: the user's." } },
    additionalProperties: false,
  },
  provider: BUILTIN,
  prepare: ({ timezone }) => ({
    effects: [],
    run: async () => textResult(JSON.stringify(describeMoment(new Date(), timezone as string | undefined))),
  }),
};

export function describeMoment(moment: Date, timezone?: string) {
  const format = formatIn(timezone);
  const parts = format.formatToParts(moment);
  const part = (type: Intl.DateTimeFormatPartTypes) => parts.find((each) => each.type === type)!.value;
  const year = Number(part('year'));
  const today = Date.UTC(year, Number(part('month')) - 1, Number(part('day')));
  return {
    date: `${year}-${part('month')}-${part('day')}`,
    time: `${part('hour')}:${part('minute')}:${part('second')}`,
    weekday: part('weekday'),
    timezone: timezone ?? format.resolvedOptions().timeZone,
    utc_offset: part('timeZoneName').replace('GMT', '') || '+00:00',
    day_of_year: (today - Date.UTC(year, 0, 0)) / DAY_MS,
    days_left_in_year: (Date.UTC(year, 11, 31) - today) / DAY_MS,
  };
}

function formatIn(timeZone: string | undefined): Intl.DateTimeFormat {
  try {
    return new Intl.DateTimeFormat('en-US', {
      timeZone,
      weekday: 'long',
      year: 'numeric',
      month: '2-digit',
      day: '2-digit',
      hour: '2-digit',
      minute: '2-digit',
      second: '2-digit',
      hourCycle: 'h23',
      timeZoneName: 'longOffset',
    });
  } catch {
    throw new ToolError(`${JSON.stringify(timeZone)} is not a time zone. Use an IANA name such as Europe/Paris.`);
  }
}
