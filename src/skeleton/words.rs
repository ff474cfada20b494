/// The words of a name in lower case, however they are joined: `LShoulder_X1` is l, shoulder, x, 1.
pub fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let mut words: Vec<String> = Vec::new();
    for (at, letter) in letters.iter().enumerate().filter(|(_, letter)| letter.is_alphanumeric()) {
        let before = at.checked_sub(1).map_or(' ', |before| letters[before]);
        let lower_follows = letters.get(at + 1).is_some_and(|after| after.is_lowercase());
        let is_dimension = matches!(before, '2' | '3') && matches!(letter, 'd' | 'D') && !lower_follows;
        let starts = !before.is_alphanumeric()
            || (letter.is_uppercase() && words.last().is_some_and(|word| among(word, "2d 3d")))
            || before.is_numeric() != letter.is_numeric()
            || (letter.is_uppercase() && (before.is_lowercase() || lower_follows));
        match words.last_mut() {
            Some(word) if is_dimension || !starts => word.extend(letter.to_lowercase()),
            _ => words.push(letter.to_lowercase().collect()),
        }
    }
    words
}

/// Whether `word` is one of those in `list`, which has spaces between them.
pub fn among(word: &str, list: &str) -> bool {
    list.as_bytes().split(|byte| *byte == b' ').any(|listed| listed == word.as_bytes())
}

pub fn is_numeral(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_joining_words_is_split() {
        assert_eq!(words("LShoulder_X1"), ["l", "shoulder", "x", "1"]);
        assert_eq!(words(" HIP_CENTER.pos3D (mm)"), ["hip", "center", "pos", "3d", "mm"]);
    }
}
