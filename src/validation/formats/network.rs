//! IP addresses and CIDR ranges. The legacy forms allow leading zeros, IPv4-mapped addresses and host bits.

use super::names::{WILDCARD_DNS_SUBDOMAIN, is_dns_subdomain};
use super::string_format::StringFormat;
use std::net::{IpAddr, Ipv4Addr};

pub const LEGACY_IP: &StringFormat =
    &StringFormat { description: "an IP address", matches: |text| parse_legacy_ip(text).is_some() };

pub const STRICT_IP: &StringFormat = &StringFormat {
    description: "an IP address that has no leading zeros and is not IPv4-mapped",
    matches: |text| parse_strict_ip(text).is_some(),
};

pub const CANONICAL_IP: &StringFormat = &StringFormat {
    description: "an IP address in canonical form",
    matches: |text| parse_strict_ip(text).is_some_and(|address| address.to_string() == text),
};

/// Text that is no address passes, since another format reports it.
pub const ROUTABLE_IP: &StringFormat = &StringFormat {
    description: "an address that is not unspecified, loopback or link-local",
    matches: |text| match parse_legacy_ip(text) {
        Some(address) if address.is_unspecified() || address.is_loopback() => false,
        Some(IpAddr::V4(address)) => !matches!(address.octets(), [169, 254, ..] | [224, 0, 0, _]),
        Some(IpAddr::V6(address)) => !address.is_unicast_link_local() && address.segments()[0] & 0xff0f != 0xff02,
        None => true,
    },
};

pub const LEGACY_CIDR: &StringFormat =
    &StringFormat { description: "a CIDR range, such as 10.0.0.0/8", matches: |text| Cidr::parse(text).is_some() };

pub const STRICT_CIDR: &StringFormat = &StringFormat {
    description: "a CIDR range without leading zeros, IPv4-mapped address or bits set after the prefix",
    matches: is_strict_cidr,
};

pub const CANONICAL_CIDR: &StringFormat = &StringFormat {
    description: "a CIDR range in canonical form, such as 10.0.0.0/8",
    matches: |text| is_strict_cidr(text) && (INTERFACE_ADDRESS.matches)(text),
};

pub const INTERFACE_ADDRESS: &StringFormat = &StringFormat {
    description: "an address and prefix length in canonical form, such as 10.9.8.7/24",
    matches: |text| Cidr::parse(text).is_some_and(|it| format!("{}/{}", it.address, it.prefix_length) == text),
};

pub const HOSTNAME: &StringFormat = &StringFormat {
    description: "a DNS subdomain that is not an IP address",
    matches: |text| is_dns_subdomain(text) && parse_legacy_ip(text).is_none(),
};

pub const WILDCARD_HOSTNAME: &StringFormat = &StringFormat {
    description: "a lowercase DNS subdomain, optionally after '*.', that is not an IP address",
    matches: |text| (WILDCARD_DNS_SUBDOMAIN.matches)(text) && parse_legacy_ip(text).is_none(),
};

/// An IPv4-mapped address is returned as IPv4.
pub fn parse_legacy_ip(text: &str) -> Option<IpAddr> {
    if !text.contains(':') {
        let mut parts = text.split('.').map(parse_decimal);
        let mut next = || parts.next().flatten();
        let address = Ipv4Addr::new(next()?, next()?, next()?, next()?);
        return parts.next().is_none().then_some(address.into());
    }
    let address = text.parse::<IpAddr>().or_else(|_| without_leading_zeros(text).parse());
    address.ok().map(|address| address.to_canonical())
}

fn without_leading_zeros(text: &str) -> String {
    let mut result = String::new();
    for mut part in text.split_inclusive([':', '.']) {
        while matches!(part.as_bytes(), [b'0', next, ..] if next.is_ascii_hexdigit()) {
            part = &part[1..];
        }
        result.push_str(part);
    }
    result
}

fn parse_strict_ip(text: &str) -> Option<IpAddr> {
    text.parse::<IpAddr>().ok().filter(|address| address.to_canonical() == *address)
}

fn parse_decimal(text: &str) -> Option<u8> {
    text.parse().ok().filter(|_| !text.starts_with('+'))
}

fn is_strict_cidr(text: &str) -> bool {
    let (address, length) = text.split_once('/').unwrap_or_default();
    parse_strict_ip(address).is_some()
        && (length == "0" || !length.starts_with('0'))
        && Cidr::parse(text).is_some_and(|it| to_bits(it.address).unbounded_shl(it.prefix_length.into()) == 0)
}

/// The address, aligned to the most significant bit.
fn to_bits(address: IpAddr) -> u128 {
    match address {
        IpAddr::V4(address) => u128::from(address.to_bits()) << 96,
        IpAddr::V6(address) => address.to_bits(),
    }
}

#[derive(Clone, Copy)]
pub struct Cidr {
    pub address: IpAddr,
    prefix_length: u8,
}

impl Cidr {
    /// Accepts the legacy forms.
    pub fn parse(text: &str) -> Option<Self> {
        let (address_text, length) = text.split_once('/')?;
        let (address, prefix_length) = (parse_legacy_ip(address_text)?, parse_decimal(length)?);
        let is_mapped = address.is_ipv4() && address_text.contains(':');
        let cidr = Self { address, prefix_length: prefix_length.saturating_sub(if is_mapped { 96 } else { 0 }) };
        (cidr.prefix_length <= if address.is_ipv4() { 32 } else { 128 }).then_some(cidr)
    }

    pub fn strictly_contains(self, other: Self) -> bool {
        self.address.is_ipv4() == other.address.is_ipv4()
            && self.prefix_length < other.prefix_length
            && (to_bits(self.address) ^ to_bits(other.address)).leading_zeros() >= self.prefix_length.into()
    }
}
