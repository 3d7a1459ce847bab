import assert from 'node:assert/strict';
import { currentDate, describeMoment } from '../../src/tools/builtin/current-date.ts';

describe('current_date', () => {
  for (const [moment, zone, date, day, left] of [
    ['2027-01-01T00:00:00Z', 'UTC', '2027-01-01', 1, 364],
    ['2027-03-01T12:00:00Z', 'UTC', '2027-03-01', 60, 305],
    ['2028-02-29T12:00:00Z', 'UTC', '2028-02-29', 60, 306],
    ['2028-12-31T23:59:59Z', 'UTC', '2028-12-31', 366, 0],
    ['2000-03-01T12:00:00Z', 'UTC', '2000-03-01', 61, 305],
    ['2100-03-01T12:00:00Z', 'UTC', '2100-03-01', 60, 305],
    ['2027-12-31T15:00:00Z', 'Asia/Tokyo', '2028-01-01', 1, 365],
    ['2029-01-01T07:59:59Z', 'America/Los_Angeles', '2028-12-31', 366, 0],
    ['2027-03-28T22:30:00Z', 'Europe/Paris', '2027-03-29', 88, 277],
  ]) {
    it(`counts ${moment} in ${zone} as day ${day}, with ${left} left`, () => {
      const told = describeMoment(new Date(moment), zone);
      assert.deepEqual([told.date, told.day_of_year, told.days_left_in_year], [date, day, left]);
    });
  }

  for (const [moment, zone, ...expected] of [
    ['2027-01-02T00:00:05Z', 'UTC', '00:00:05', 'Saturday', '+00:00'],
    ['2027-01-02T18:15:00Z', 'Asia/Kathmandu', '00:00:00', 'Sunday', '+05:45'],
    ['2027-03-14T06:59:59Z', 'America/New_York', '01:59:59', 'Sunday', '-05:00'],
    ['2027-03-14T07:00:00Z', 'America/New_York', '03:00:00', 'Sunday', '-04:00'],
  ]) {
    it(`gives the time, weekday and offset of ${moment} in ${zone}`, () => {
      const { time, weekday, utc_offset: offset } = describeMoment(new Date(moment), zone);
      assert.deepEqual([time, weekday, offset], expected);
    });
  }

  it("uses the user's zone by default, and has no effects", async () => {
    const prepared = currentDate.prepare({});
    assert.deepEqual(prepared.effects, []);
    assert.equal(
      JSON.parse((await prepared.run()).content[0].text).timezone,
      Intl.DateTimeFormat().resolvedOptions().timeZone,
    );
  });

  it('names a zone that does not exist', () => {
    assert.throws(() => describeMoment(new Date(), 'Mars/Olympus'), /"Mars\/Olympus" is not a time zone/);
  });
});
