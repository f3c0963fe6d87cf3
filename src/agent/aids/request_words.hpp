#pragma once

#include "base/key_words.hpp"
