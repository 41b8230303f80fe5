use super::*;

#[track_caller]
fn assert_format(format: &StringFormat, valid: &[&str], invalid: &[&str]) {
    for text in valid {
        assert!((format.matches)(text), "{text:?} is {}", format.description);
    }
    for text in invalid {
        assert!(!(format.matches)(text), "{text:?} is not {}", format.description);
    }
}

#[test]
fn dns_names() {
    let [label, subdomain] = [63, 253].map(|length| "a".repeat(length));
    assert_format(DNS_LABEL, &["a", "1-a", &label], &["", "A", "-a", "a-", "a.b", "a_b", &format!("{label}a")]);
    assert_format(DNS_1035_LABEL, &["a-1"], &["1-a"]);
    assert_format(DNS_SUBDOMAIN, &["a.b-c", &subdomain], &["", "a..b", "a.", "a.-b", "é", &format!("{subdomain}a")]);
    assert_format(WILDCARD_DNS_SUBDOMAIN, &["*.example.com"], &["*", "*a.example.com", "a.*.com"]);
}

#[test]
fn label_keys_and_values() {
    assert_format(QUALIFIED_NAME, &["a", "A_b.c", "example.com/A"], &["", "/a", "a/", "a/b/c", "Example.com/a", "_a"]);
    assert_format(LABEL_VALUE, &["", "v1.2_3-A"], &["1.2+3", "-a", "a.", "a b", &"a".repeat(64)]);
}

#[test]
fn port_names() {
    assert_format(PORT_NAME, &["http", "h2c", "8-a"], &["", "80", "a--b", "-a", "HTTP", "metrics-exporter"]);
}

#[test]
fn validates_addresses() {
    assert_format(LEGACY_IP, &["192.0.2.1", "192.0.2.01", "2001:DB8::1"], &["", "192.0.2", "192.0.2.256", "fe80::1%a"]);
    assert_format(STRICT_IP, &["192.0.2.1", "2001:DB8::1"], &["192.0.2.01", "::ffff:192.0.2.1"]);
    assert_format(ROUTABLE_IP, &["192.0.2.1"], &["0.0.0.0", "127.0.0.1", "::1", "fe80::1"]);
    assert_format(LEGACY_CIDR, &["192.0.2.1/24", "2001:db8::/128"], &["192.0.2.0", "192.0.2.0/33", "192.0.2.0/+8"]);
    assert_format(STRICT_CIDR, &["192.0.2.0/24", "0.0.0.0/0"], &["192.0.2.1/24"]);
}

#[test]
fn paths() {
    assert_format(DESCENDING_PATH, &["a/b", "..a", "a..b"], &["/a", "..", "a/../b"]);
    assert_format(VOLUME_FILE_PATH, &["a/..b"], &["..a", "/a"]);
}

#[test]
fn validates_schedules() {
    let valid = ["* * * * *", "*/5 0-23/2 1,15 JAN-mar ?", "@daily", "@every 1h30m"];
    assert_format(
        CRON_SCHEDULE,
        &valid,
        &["* * * *", "* * * * * *", "60 * * * *", "* * 0 * *", "*/0 * * * *", "@often"],
    );
    assert_format(TIME_ZONE, &["UTC", "America/New_York"], &["", "Local", "america/new_york", "Mars/Olympus"]);
}
