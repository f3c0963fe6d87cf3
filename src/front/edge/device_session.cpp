#include "front/edge/device_session.hpp"

#include <fmt/format.h>

#include <utility>

#include "front/edge/message.hpp"
#include "front/edge/shared_state.hpp"
#include "os/machine.hpp"

namespace automata::edge {
namespace {

std::vector<Tool> tools_for(DeviceSession& session, SharedState& shared,
                            const std::shared_ptr<DeviceIo>& io) {
  const IoOf own = [io] { return io; };
  return {get_image_tool(shared, own), get_audio_tool(shared, own), end_session_tool([&session] {
            session.say_goodbye();
            return true;
          })};
}

}  // namespace

DeviceSession::DeviceSession(SharedState& shared, const std::shared_ptr<DeviceIo>& io,
                             std::function<void()> on_goodbye)
    : shared_(shared),
      io_(*io),
      on_goodbye_(std::move(on_goodbye)),
      transcriber_(shared.settings),
      voice_(shared.settings),
      dialogue_(shared, io->link, tools_for(*this, shared, io)),
      watch_(shared.settings.edge.watch_every) {}

DeviceSession::~DeviceSession() {
  for (ResettableStop* source : {&lifetime_, &inputs_, &speech_, &looks_}) source->close();
  ear_queue_.finish();
  speaker_queue_.finish();
}

void DeviceSession::interrupt(bool keeps_input) {
  if (!keeps_input) inputs_.stop();
  for (ResettableStop* source : {&speech_, &looks_}) source->stop();
  io_.playback.note_interruption();
}

bool DeviceSession::admit() {
  if (unanswered_ < kMaxUnanswered) {
    ++unanswered_;
    return true;
  }
  io_.link.refuse_turn(fmt::format(
      "{} inputs are waiting for their answers, so this one is dropped. Say it again when they are through.",
      kMaxUnanswered));
  return false;
}

void DeviceSession::hear(message::Audio audio, Frame frame) {
  if (!admit()) return;
  Input input{.frame = std::move(frame), .withdrawn = inputs_.token()};
  if (io_.playback.is_sounding() && !io_.link.features().interrupt && !audio.is_push_to_talk)
    input.dropped = "playback";
  io_.link.count(/*hearing=*/1, 0);
  ear_queue_.post([this, audio = std::move(audio), arrived = from_now(), input = std::move(input)]() mutable {
    try {
      if (input.dropped.empty() && !input.withdrawn.stop_requested()) transcribe(audio, arrived, input);
    } catch (const std::exception& error) {
      if (!input.withdrawn.stop_requested()) input.failure = error.what();
    }
    if (input.withdrawn.stop_requested() && input.dropped.empty()) {
      input.dropped = "stopped";
      input.dropped_words = std::exchange(input.words, "");
    }
    const bool streams = io_.link.features().streaming;
    if (streams && input.failure.empty()) send_transcript(input);
    if (streams && input.words.empty() && input.failure.empty()) {
      --unanswered_;
    } else {
      io_.link.count(0, /*thinking=*/1);
      pass_on(std::move(input));
    }
    io_.link.count(/*hearing=*/-1, 0);
  });
}

void DeviceSession::transcribe(const message::Audio& audio, Instant arrived, Input& input) {
  const Sound sound = decode_wav(audio.file);
  const Transcription heard = transcriber_.transcribe(sound, input.withdrawn);
  if (!heard.left_out.empty()) input.dropped = "invented";
  input.dropped_words = heard.left_out;
  if (heard.words.empty()) return;
  if (!audio.is_push_to_talk && shared_.is_our_voice(speech_in(heard, sound, arrived))) {
    input.dropped = "echo";
    input.dropped_words = heard.words;
    return;
  }
  input.words = heard.words;
  dialogue_.keep_until_asked(input.words);
  shared_.keep_media(audio.file);
}

void DeviceSession::send_transcript(const Input& input) {
  Json transcript = {{"event", "transcript"}, {"text", input.words}};
  if (!input.dropped.empty())
    transcript["dropped"] = {{"reason", input.dropped}, {"text", input.dropped_words}};
  io_.link.send(transcript);
}

void DeviceSession::read(std::string text, Frame frame) {
  if (!admit()) return;
  dialogue_.keep_until_asked(text);
  io_.link.count(0, /*thinking=*/1);
  ear_queue_.post(
      [this, input = Input{std::move(text), std::move(frame), inputs_.token()}] { pass_on(input); });
}

void DeviceSession::pass_on(Input input) {
  if (!input.words.empty() && io_.link.features().interrupt) {
    speech_.stop();
    io_.playback.note_interruption();
  }
  looks_.stop();
  speaker_queue_.post([this, input = std::move(input), stop = speech_.token()] {
    take_turn(input, input.withdrawn.stop_requested() ? input.withdrawn : stop);
  });
}

void DeviceSession::take_turn(const Input& input, const std::stop_token& stop) {
  SpokenReply reply(io_, voice_, shared_.language, shared_.log, stop);
  reply.finish(answer(input, reply, stop));
  --unanswered_;
  io_.link.count(0, /*thinking=*/-1);
  if (unanswered_ == 0) trim_heap();
}

Outcome DeviceSession::answer(const Input& input, SpokenReply& reply, const std::stop_token& stop) {
  if (!input.failure.empty()) return {Outcome::Status::failed, "", input.failure};
  if (input.words.empty()) return {};
  std::vector<std::string> words = std::exchange(cut_off_words_, {});
  words.push_back(input.words);
  const std::string image = input.frame && !stop.stop_requested() ? std::exchange(*input.frame, "") : "";
  if (!image.empty()) shared_.keep_media(image);
  Outcome outcome = dialogue_.answer(words, image, [&](const Event& event) { reply.follow(event); }, stop);
  if (stop.stop_requested() && !input.withdrawn.stop_requested() && !dialogue_.has_noted_request())
    cut_off_words_ = std::move(words);
  watch_.note_talk();
  return outcome;
}

void DeviceSession::announce(std::string text) {
  looks_.stop();
  speaker_queue_.post([this, text = std::move(text)] {
    io_.playback.wait_until_quiet(speech_.token());
    if (!lifetime_.token().stop_requested()) speak_unasked(text, Emotion::neutral, speech_.token());
  });
}

void DeviceSession::speak_unasked(const std::string& text, Emotion emotion, const std::stop_token& stop) {
  SpokenReply(io_, voice_, shared_.language, shared_.log, stop).say_unasked(text, emotion);
  watch_.note_talk();
  dialogue_.note_unasked(text, emotion, lifetime_.token());
}

void DeviceSession::watch(std::string image) {
  if (unanswered_ > 0 || is_looking_ || !watch_.takes(image)) return;
  is_looking_ = true;
  speaker_queue_.post([this, image = std::move(image), stop = looks_.token()] {
    try {
      if (io_.playback.wait_until_quiet(stop)) look(image, stop);
    } catch (const std::exception& error) {
      io_.link.warn_once(fmt::format("Watching has failed. {}", error.what()));
    }
    watch_.note_look();
    is_looking_ = false;
    trim_heap();
  });
}

void DeviceSession::look(const std::string& image, const std::stop_token& stop) {
  shared_.keep_media(image);
  MarkFilter marks;
  const std::string remark = marks.filter_all(dialogue_.remark_on(image, stop));
  // Input that is still being heard has yet to stop us.
  if (!stop.stop_requested() && unanswered_ == 0 && !remark.empty()) {
    shared_.remarks.add(remark);
    speak_unasked(remark, marks.first_emotion().value_or(Emotion::neutral), speech_.token());
  }
  // The look has taken the talk's place in the server's cache.
  if (!stop.stop_requested()) dialogue_.warm_up();
}

void DeviceSession::say_goodbye() {
  speaker_queue_.post([this, stop = speech_.token()] {
    if (io_.playback.wait_until_quiet(stop)) on_goodbye_();
  });
}

}  // namespace automata::edge
