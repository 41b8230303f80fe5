//! Properties of apply, over seeded histories of three managers on one Deployment.

use fieldlens::{Object, Outcome, Schemas, WriteOptions, apply, matches, ownership};
use serde_json::{Value, json};

fn generate_manifest(random: &mut fastrand::Rng) -> String {
    let mut some = |names: &[&str], make: &dyn Fn(&str, u8) -> Value| {
        let mut items: Vec<Value> = names.iter().map(|name| make(name, random.u8(1..3))).collect();
        random.shuffle(&mut items);
        items.truncate(random.usize(..=names.len()));
        items
    };
    let env = some(&["A", "B", "C", "D"], &|name, n| json!({"name": name, "value": n.to_string()}));
    let finalizers = some(&["example.com/a", "example.com/b"], &|name, _| json!(name));
    let mut containers =
        some(&["proxy", "logs"], &|name, n| json!({"name": name, "image": "i:1", "args": [n.to_string()]}));
    containers.push(json!({"name": "app", "image": format!("app:{}", random.u8(..2)), "env": env}));
    let labels = json!({"app": "web"});
    let template = json!({"metadata": {"labels": labels}, "spec": {"containers": containers}});
    let mut spec = json!({"selector": {"matchLabels": labels}, "template": template});
    if random.bool() {
        spec["replicas"] = random.u8(2..4).into();
    }
    let metadata = json!({"name": "web", "finalizers": finalizers});
    json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": metadata, "spec": spec}).to_string()
}

fn list_owned_paths(manager: &str, live: &Object) -> Vec<String> {
    let report = ownership(&Schemas::default(), live).unwrap();
    let is_own = |owners: &[usize]| owners.iter().any(|&index| report.managers[index].name == manager);
    report.fields.iter().filter(|field| is_own(&field.owners)).map(|field| field.path.clone()).collect()
}

#[test]
fn applying_twice_is_applying_once_and_force_takes_just_the_conflicts() {
    let schemas = &Schemas::default();
    let mut random = fastrand::Rng::with_seed(11);
    let mut conflicts_seen = 0;
    for _ in 0..25 {
        let mut live: Option<Object> = None;
        for _ in 0..6 {
            let (manager, manifest) = (["a", "b", "c"][random.usize(..3)], generate_manifest(&mut random));
            let unforced_options = WriteOptions::new(manager);
            let forced = unforced_options.clone().with_force();
            let Outcome::Stored { object, .. } = apply(schemas, &live, &manifest, &forced).unwrap() else {
                panic!("a forced apply of {manifest} was refused");
            };
            match apply(schemas, &live, &manifest, &unforced_options).unwrap() {
                Outcome::Stored { object: unforced, .. } => assert_eq!(unforced, object),
                Outcome::Refused { conflicts, .. } => {
                    assert!(!conflicts.is_empty());
                    for conflict in conflicts {
                        conflicts_seen += 1;
                        assert!(
                            list_owned_paths(&conflict.manager.name, live.as_ref().unwrap()).contains(&conflict.path)
                        );
                        assert!(!list_owned_paths(&conflict.manager.name, &object).contains(&conflict.path));
                        assert!(list_owned_paths(manager, &object).contains(&conflict.path));
                    }
                }
                other => panic!("{other:?}"),
            }
            assert!(
                matches(schemas, Some(&object), &manifest, &unforced_options).unwrap().matches,
                "{manifest} over {object:?}"
            );
            let again = apply(schemas, Some(&object), &manifest, &unforced_options).unwrap();
            assert!(matches!(again, Outcome::Stored { changed: false, object: same, .. } if same == object));
            live = Some(object);
        }
    }
    assert!(conflicts_seen > 20);
}
