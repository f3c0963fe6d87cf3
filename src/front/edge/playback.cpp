#include "front/edge/playback.hpp"

#include <algorithm>

#include "base/unicode.hpp"

namespace automata::edge {
namespace {

constexpr std::chrono::milliseconds kRoomRings(100);
// Buffers and a wireless speaker make the sound end later than its length says.
constexpr std::chrono::milliseconds kPlayingLag(400);
// A device may wait for a pause, and cut that off, before it sends a recording.
constexpr std::chrono::milliseconds kSendingLag(900);
constexpr std::chrono::seconds kWordsAreKept(2);
// A device that never says "finished" must not stay deaf.
constexpr std::chrono::seconds kLongestOverrun(10);

}  // namespace

Speech speech_in(const Transcription& heard, const Sound& sound, Instant arrived) {
  const auto at = [&](Seconds offset) {
    return arrived - std::chrono::duration_cast<Instant::duration>(sound.length() - offset);
  };
  return {heard.words, at(heard.begins), at(heard.ends)};
}

void Playback::set_headphones(bool has_headphones) {
  const std::lock_guard lock(mutex_);
  has_headphones_ = has_headphones;
}

void Playback::begin_reply() {
  const std::lock_guard lock(mutex_);
  if (from_now() > quiet_from_ + kWordsAreKept) said_.clear();
}

void Playback::note_sent(std::string_view words, Seconds length) {
  constexpr std::size_t kMaxBytes = 8000;
  if (length <= Seconds(0)) return;
  const std::lock_guard lock(mutex_);
  said_ = std::string(utf8_tail(said_ + " " + std::string(words), kMaxBytes));
  is_end_known_ = false;
  const Instant now = from_now();
  if (now >= quiet_from_) has_started_ = false;
  audio_ends_ = (now >= quiet_from_ ? now : std::max(now, audio_ends_)) +
                std::chrono::duration_cast<Instant::duration>(length);
  quiet_from_ = has_started_ ? audio_ends_ + kLongestOverrun : audio_ends_;
}

void Playback::note_report(bool has_started) {
  const std::lock_guard lock(mutex_);
  has_started_ = has_started;
  is_end_known_ = !has_started;
  quiet_from_ = has_started ? std::max(from_now(), audio_ends_) + kLongestOverrun : from_now();
  changed_.notify_all();
}

void Playback::note_interruption() {
  const std::lock_guard lock(mutex_);
  has_started_ = false;
  audio_ends_ = from_now();
  quiet_from_ = std::min(quiet_from_, audio_ends_);
  changed_.notify_all();
}

bool Playback::is_sounding() const {
  const std::lock_guard lock(mutex_);
  return has_started_ && !has_headphones_ && from_now() < quiet_from_;
}

bool Playback::is_source_of(const Speech& speech) const {
  const std::lock_guard lock(mutex_);
  if (has_headphones_ || said_.empty()) return false;
  const Instant silent = quiet_from_ + (is_end_known_ ? kRoomRings : kRoomRings + kPlayingLag);
  return speech.began < silent && speech.ended < silent + kSendingLag && is_echo_of(speech.words, said_);
}

bool Playback::wait_until_quiet(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (!stop.stop_requested() && from_now() < quiet_from_) {
    const Instant until = quiet_from_;
    changed_.wait_until(lock, stop, until, [&] { return quiet_from_ != until; });
  }
  return !stop.stop_requested();
}

}  // namespace automata::edge
