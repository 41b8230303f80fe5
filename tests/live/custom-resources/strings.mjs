// Strings near the boundaries of each OpenAPI format and CEL library.

export const FORMAT_SAMPLES = {
  bsonobjectid: ["507f1f77bcf86cd799439011"],
  byte: ["YQ==", "YWI=", "YWJj", "a+/b"],
  cidr: ["10.0.0.0/8", "192.168.1.5/32", "2001:db8::/32", "::ffff:1.2.3.4/120"],
  creditcard: ["4111 1111 1111 1111", "378282246310005", "30569309025904"],
  date: ["2024-02-29", "1999-12-31"],
  "date-time": ["2024-02-29T10:20:30Z", "2020-01-01T00:00:00.123+05:30"],
  duration: ["1h30m", "1.5s", "0", "-10ms", "3 days", "2w"],
  email: ["a@example.com", "A B <a.b@example.com>"],
  hexcolor: ["#fff", "a0b1c2"],
  hostname: ["a", "a-b", "web.example.com", "my-host.io"],
  ipv4: ["10.0.0.1", "127.0.0.1", "169.254.0.255", "224.0.0.1"],
  ipv6: ["::1", "fe80::1", "2001:DB8:0:0:0:0:0:1", "::ffff:1.2.3.4"],
  isbn: ["0321751043", "978-0321751041"],
  isbn10: ["0-8044-2957-X"],
  isbn13: ["9780321751041"],
  "k8s-long-name": ["a.b-c"],
  "k8s-short-name": ["web-1"],
  mac: ["00:1b:44:11:3a:b7", "00-1b-44-11-3a-b7", "0000.5e00.5301"],
  password: ["x"],
  rgbcolor: ["rgb(0, 10,255)"],
  ssn: ["111-22-3333"],
  unknown: ["x"],
  uri: ["https://user:p@example.com:8080/a%20b/c?k=1&k=2&j#top", "/path", "mailto:a@b"],
  uuid: ["9b2c1a3e-6f4d-1c8b-7a1e-2f3d4c5b6a70"],
  uuid3: ["9b2c1a3e-6f4d-3c8b-7a1e-2f3d4c5b6a70"],
  uuid4: ["9B2C1A3E6F4D4C8B9A1E2F3D4C5B6A70"],
  uuid5: ["9b2c1a3e-6f4d-5c8b-ba1e-2f3d4c5b6a70"],
};

export const PATTERNS = [
  "^[a-z0-9]([-a-z0-9]*[a-z0-9])?$",
  String.raw`^[\w-.]+$`,
  String.raw`^[\p{L}\p{N}\s_.:/=+\-@]*$`,
  String.raw`\d{2,}`,
  "(?i)^[a-c_]|b$",
  "[[:upper:]]",
  "^[^.]{0,3}$",
  "a{,2}|b*",
];

/** Returns `text`, or a copy with one character inserted, replaced or removed. */
export function mutateString(random, text) {
  if (random.chance(0.5)) return text;
  const index = random.between(0, text.length);
  const inserted = random.chance(0.3) ? "" : random.pick([..."0019aAfz-._:/ %+@#"]);
  return text.slice(0, index) + inserted + text.slice(index + random.between(0, 1));
}
